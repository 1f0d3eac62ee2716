#pragma once

#include <optional>
#include <vector>

#include "Engines/Holder.h"
#include "voxa/detail/Geometry.h"

namespace voxa::detail {

/// A window, such as a ball or a cross, each of whose rows is one run that is centred along x.
struct RoundShape {
  Extent radius{};
  std::vector<std::int64_t> reaches; ///< How far each row reaches along x, y fastest; -1 if it is empty.

  std::int64_t Reach(std::int64_t y, std::int64_t z) const;

  /// Those that are not empty.
  std::int64_t Rows() const;

  /// Whether a device can take it in one pass.
  bool IsSmall() const;
};

/// The offsets whose squared length, with this spacing, is at most `limit`.
struct Ellipsoid {
  Triple spacing;
  double limit;
  PixelType arithmetic; ///< In this type, no rounding takes a length across the limit.
};

/// The ellipsoid that has the shape's offsets, if the shape is ITK's ball of this radius, or the middle of
/// it.
std::optional<Ellipsoid> FitEllipsoid(const RoundShape& shape, const Extent& radius);

/// As Extremum, over a shape whose rows share the extremes of their runs.
struct RoundExtremum {
  bool isGreatest = true;
  double boundary = 0;
  RoundShape shape;

  /// It must be given unless the shape is small. The input is then a mask of 0 and 1 that the boundary adds
  /// nothing to, and a distance map serves at any radius. The output must then lie within the input.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::optional<Ellipsoid> ellipsoid{};
};

EngineFacts FactsOf(const RoundExtremum& extremum);

namespace cpu {
void Run(const RoundExtremum& extremum, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const RoundExtremum& extremum, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
