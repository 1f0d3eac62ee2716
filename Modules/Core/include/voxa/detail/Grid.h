#pragma once

#include "voxa/detail/Box.h"
#include "voxa/detail/Geometry.h"

namespace voxa::detail {

/// Where an image's pixels lie, apart from how many there are. Axes that it lacks complete an orthonormal
/// frame.
struct Geometry {
  Triple spacing{1, 1, 1};
  Triple origin{};
  Matrix direction = kIdentity;
};

struct Grid : Geometry {
  int dimension = 3;
  Extent start{};
  Extent size{1, 1, 1};

  Box Bounds() const { return {start, size}; }

  /// Whether each index is at the same point in both, within the tolerances.
  bool IsAlignedWith(const Grid& other, double distance, double cosine) const;

  /// Throws Error, as stock ITK does, if the spacing is zero.
  double NonZeroSpacing(int axis) const;

  /// One along each axis that the image has.
  Extent UnitRadius() const { return {1, 1, dimension == 3 ? 1 : 0}; }
};

/// For left, posterior and superior, the image's axis that lies most nearly along it.
std::array<int, 3> NearestAxes(const Matrix& direction);

/// Within the space of the first axes, and with stock ITK's bits.
IndexToPoint ToPoint(const Geometry& geometry, int dimension = 3);

inline IndexToPoint ToPoint(const Grid& grid) {
  return ToPoint(grid, grid.dimension);
}

} // namespace voxa::detail
