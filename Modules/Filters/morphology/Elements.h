#pragma once

#include "Engines/morphology/MaskMorphology.h"
#include "Engines/morphology/Morphology.h"
#include "voxa/detail/filters/Morphology.h"

namespace voxa::detail {

/// Adds the nodes that take the extremum of the last result, which has this size, over the element. A mask
/// has only 0 and 1, in UInt8. If it `reachesOut`, the caller will give the nodes a margin.
void AddElement(Operation& operation, const Extremum& extremum, const Element& element, const Extent& size,
                bool isMask = false, bool reachesOut = false);

/// Gives the engine the passes of each of these in turn. It is empty unless bits suit the element.
std::optional<MaskMorphology> InBits(MaskMorphology engine, const Element& element,
                                     const std::vector<Morph>& ways);

/// Whether it is a ball or a cross that takes several passes over an image that is no mask.
bool IsLargeAndRound(const Element& element);

} // namespace voxa::detail
