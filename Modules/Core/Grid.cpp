#include "voxa/detail/Grid.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "Core/Matrices.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {

IndexToPoint ToPoint(const Geometry& geometry, int dimension) {
  IndexToPoint toPoint;
  for (int row = 0; row < dimension; ++row) {
    toPoint.origin[row] = geometry.origin[row];
    for (int axis = 0; axis < dimension; ++axis) {
      toPoint.steps[row][axis] = geometry.direction[row][axis] * geometry.spacing[axis];
    }
  }
  return toPoint;
}

std::array<int, 3> NearestAxes(const Matrix& direction) {
  std::array<int, 3> axes = {0, 1, 2};
  std::array<int, 3> best = axes;
  const auto fitOf = [&](const std::array<int, 3>& order) {
    return std::abs(direction[0][order[0]] * direction[1][order[1]] * direction[2][order[2]]);
  };
  while (std::next_permutation(axes.begin(), axes.end())) {
    best = fitOf(axes) > fitOf(best) ? axes : best;
  }
  return best;
}

double Grid::NonZeroSpacing(int axis) const {
  if (spacing[axis] == 0) {
    throw Error("the image's spacing along axis " + std::to_string(axis) + " is zero");
  }
  return spacing[axis];
}

bool Grid::IsAlignedWith(const Grid& other, double distance, double cosine) const {
  const auto isNear = [=](const Triple& a, const Triple& b) {
    return std::equal(a.begin(), a.end(), b.begin(),
                      [=](double x, double y) { return std::abs(x - y) <= distance; });
  };
  return isNear(origin, other.origin) && isNear(spacing, other.spacing) &&
         AreClose(direction, other.direction, cosine);
}

} // namespace voxa::detail
