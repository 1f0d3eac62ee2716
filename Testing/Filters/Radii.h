#pragma once

#include "Parity.h"

namespace voxa::testing {

/// Half the time a small equal radius, which has a kernel of its own; else any up to `most`.
inline Extent RandomRadius(Random& random, int dimension, std::int64_t most = 20) {
  const bool isEqual = random.Chance(0.5);
  const auto limit = random.OneOf<std::int64_t>({3, most});
  Extent radius{};
  for (int axis = 0; axis < dimension; ++axis) {
    radius[axis] = isEqual ? 2 : random.Integer(0, limit);
  }
  // Each other equal radius would build one more program for each pairing of types.
  radius[0] += !isEqual && radius[0] == radius[1] && radius[0] != 0 ? 1 : 0;
  return radius;
}

/// Small enough for stock ITK to sum every window directly.
inline Sizes SizesFor(const Extent& radius) {
  return {1, std::min<std::int64_t>(30000, static_cast<std::int64_t>(2e7 / detail::WindowPixels(radius)))};
}

template <unsigned int VDimension>
itk::Size<VDimension> ToSize(const Extent& extent) {
  return ToRegion<VDimension>({{}, extent}).GetSize();
}

} // namespace voxa::testing
