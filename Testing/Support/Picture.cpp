#include "Picture.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

namespace voxa::testing {
namespace {

double RandomValue(Random& random, PixelType type, Content content) {
  const detail::PixelTraits& traits = detail::Traits(type);
  if (traits.isInteger) {
    return content == Content::Extremes ? random.OneOf({traits.lowest, traits.highest, traits.highest})
                                        : random.Real(traits.lowest, traits.highest);
  }
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  switch (content) {
    case Content::Extremes:
      // Stock sums in double, which itself overflows close to the end of that type.
      return random.OneOf({-1, 1, 1}) * random.Real(0.5, 1) * std::min(traits.highest, 1e150);
    case Content::Tiny:
      return random.Real(-1e-28, 1e-28);
    case Content::Outliers:
      if (random.Chance(0.001)) {
        return random.OneOf({std::nan(""), kInfinity, -kInfinity, 1e30, -1e25, 1e15});
      }
      break;
    default:
      break;
  }
  return random.Real(-1000, 3000);
}

} // namespace

Geometry RandomGeometry(Random& random, int dimension, const Extent& size) {
  Geometry geometry;
  geometry.largest.size = size;
  const bool isShifted = random.Chance(0.6);
  const bool isAnisotropic = random.Chance(0.6);
  for (int axis = 0; axis < dimension; ++axis) {
    geometry.largest.start[axis] = isShifted ? random.Integer(-40, 40) : 0;
    geometry.spacing[axis] = isAnisotropic ? random.Real(0.4, 3) : 1;
    geometry.origin[axis] = random.Real(-100, 100);
  }

  Eigen::Matrix3d direction = Eigen::Matrix3d::Identity();
  if (random.Chance(0.5)) {
    const Eigen::Vector3d pivot = dimension == 2 ? Eigen::Vector3d::UnitZ().eval()
                                                 : Eigen::Vector3d{1, random.Real(-1, 1), random.Real(-1, 1)};
    direction = Eigen::AngleAxisd(random.Real(-3, 3), pivot.normalized()).matrix();
  }
  if (random.Chance(0.3)) {
    direction.col(0).swap(direction.col(1));
  }
  for (int row = 0; row < dimension; ++row) {
    for (int column = 0; column < dimension; ++column) {
      geometry.direction[row][column] = direction(row, column);
    }
  }
  return geometry;
}

Picture RandomPicture(Random& random, int dimension, PixelType type, const Geometry& geometry,
                      Content content) {
  Picture picture{dimension, {type}, geometry, geometry.largest, {}};
  std::array<double, 8> patches{};
  for (double& patch : patches) {
    patch = std::round(RandomValue(random, type, Content::Noise));
  }
  ForEachIndex(picture.box, [&](const Extent& index) {
    std::size_t octant = 0;
    for (int axis = 0; axis < 3; ++axis) {
      octant = 2 * octant + (index[axis] - picture.box.start[axis]) * 2 / picture.box.size[axis];
    }
    const double value = content == Content::Patches ? patches[octant] : RandomValue(random, type, content);
    picture.values.push_back(detail::AsStored(value, type));
  });
  return picture;
}

Picture Crop(const Picture& picture, const Box& box) {
  Picture part{picture.dimension, picture.format, picture.geometry, box, {}};
  ForEachIndex(box, [&](const Extent& index) {
    const auto first = picture.values.begin() + picture.box.Offset(index) * picture.format.components;
    part.values.insert(part.values.end(), first, first + picture.format.components);
  });
  return part;
}

} // namespace voxa::testing
