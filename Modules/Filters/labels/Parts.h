#pragma once

#include "Engines/labels/Components.h"
#include "Filters/pointwise/Formulas.h"

/// What the label filters are written with. A function that adds nodes to a graph gives the last one's
/// result.
namespace voxa::detail {

/// For each axis, whether it is one of the image's.
std::array<bool, 3> AxesOf(int dimension);

/// The same, but an axis of one pixel is none: a slice is no volume that is all border.
std::array<bool, 3> LongAxesOf(const Grid& grid);

/// `chosen` where the mask is not 0, and elsewhere the image.
Value AddWhere(Graph& graph, Value mask, double chosen, Value image);

/// A mask of the holes: the pixels that are not `wall` and that no path along the `axes` leads out of. If
/// `isInverse`, every value but `wall` is a wall.
Value AddHoles(Graph& graph, Value image, double wall, bool isInverse, bool isFull,
               const std::array<bool, 3>& axes);

/// A graph that numbers the parts of its input, and counts them.
Graph Numbering(PixelType input, const ConnectedParts& parts, PixelType output);

/// The greatest or the least of each pixel and its neighbours along the `axes`. Only the image's pixels
/// count.
Value AddNeighbourExtremum(Graph& graph, Value image, bool isGreatest, bool isFull,
                           const std::array<bool, 3>& axes);

/// Throws ArgumentError if the type does not hold every number up to this one.
void RequireRoomFor(std::uint64_t components, PixelType type);

} // namespace voxa::detail
