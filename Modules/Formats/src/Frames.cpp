#include "Frames.h"

#include <cmath>

namespace voxa::detail::formats {

Geometry GeometryOf(const IndexToPoint& toPoint, int dimension) {
  Geometry geometry;
  geometry.origin = toPoint.origin;
  Matrix columns = Transposed(toPoint.steps);
  for (int axis = 0; axis < dimension; ++axis) {
    geometry.spacing[axis] = Length(columns[axis]);
    columns[axis] = Normalised(columns[axis]);
  }
  if (dimension == 1) {
    columns[1] = Normalised(Cross(kIdentity[std::abs(columns[0][2]) < 0.9 ? 2 : 0], columns[0]));
  }
  if (dimension < 3) {
    columns[2] = Normalised(Cross(columns[0], columns[1]));
  }
  geometry.direction = Transposed(columns);
  return geometry;
}

} // namespace voxa::detail::formats
