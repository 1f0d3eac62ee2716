#pragma once

#include <array>

#include "voxa/detail/Box.h"

/// Points, and maps between them. Each sum is in stock ITK's order, since its last bit decides which of two
/// pixels is the nearer, and whether a point is inside an image.
namespace voxa::detail {

/// A point, a vector or a continuous index. In 2-D the last entry is 0.
using Triple = std::array<double, 3>;

/// Row-major. A 2-D rotation fills the upper left corner.
using Matrix = std::array<Triple, 3>;

inline constexpr Matrix kIdentity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// `matrix * (point - centre) + offset`.
struct Affine {
  Matrix matrix = kIdentity;
  Triple centre{};
  Triple offset{};

  Triple operator()(const Triple& point) const {
    const Triple arm = {point[0] - centre[0], point[1] - centre[1], point[2] - centre[2]};
    const auto row = [&](int i) {
      return matrix[i][0] * arm[0] + matrix[i][1] * arm[1] + matrix[i][2] * arm[2] + offset[i];
    };
    return {row(0), row(1), row(2)};
  }
};

/// The map from an image's indices to its points.
struct IndexToPoint {
  Matrix steps = kIdentity; ///< A column for each axis.
  Triple origin{};

  Triple operator()(const Triple& index) const {
    const auto row = [&](int i) {
      return origin[i] + steps[i][0] * index[0] + steps[i][1] * index[1] + steps[i][2] * index[2];
    };
    return {row(0), row(1), row(2)};
  }
};

inline Triple ToTriple(const Extent& index) {
  return {static_cast<double>(index[0]), static_cast<double>(index[1]), static_cast<double>(index[2])};
}

} // namespace voxa::detail
