#pragma once

#include "Parity.h"
#include "Shapes.h"

namespace voxa::testing {

/// The shape, or the rest of the image, in labels from 1 to `labels`.
inline Trial ShapeTrial(Random& random, int dimension, PixelType type, Shape shape, int labels,
                        const Extent& size) {
  const Geometry geometry = RandomGeometry(random, dimension, size);
  Picture picture{dimension, {type}, geometry, geometry.largest, {}};
  const bool isInverted = random.Chance(0.4);
  ForEachIndex({{}, size}, [&](const Extent& pixel) {
    const bool isInside = IsInside(shape, pixel, size, random.Real(0, 1)) != isInverted;
    picture.values.push_back(!isInside ? 0 : random.Chance(0.8) ? 1 : random.Integer(1, labels));
  });
  return WholeTrial(
      std::string(kShapes[static_cast<std::size_t>(shape)].second) + (isInverted ? ", inverted" : ""),
      picture);
}

/// Calls `check` for each shape in a few sizes.
inline void ForEachShape(int dimension, PixelType type, int labels,
                         const std::function<void(const Trial&, Random&)>& check) {
  ForEachSeed(4, [&](Random& random) {
    for (const auto& [shape, name] : kShapes) {
      const Extent size = {random.OneOf({1, 2, 31, 64, 65, 133}), random.OneOf({1, 2, 9, 70}),
                           dimension == 3 ? random.OneOf({1, 3, 19}) : 1};
      check(ShapeTrial(random, dimension, type, shape, random.OneOf({1, labels}), size), random);
    }
  });
}

} // namespace voxa::testing
