#include "voxa/detail/operations/Gradient.h"

#include <cmath>

#include "operations/Precision.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {
namespace {

/// Each weight passes through the two types on its way, as it does in stock ITK.
Stencil CentralDifferences(const ImageFacts& images, bool useSpacing, PixelType first, PixelType second) {
  Stencil stencil;
  stencil.radius = images.UnitRadius();
  stencil.isAxial = true;
  const auto taps = static_cast<int>(WindowPixels(stencil.radius));
  for (int axis = 0, stride = 1; axis < images.dimension; ++axis, stride *= 3) {
    const double perUnit = useSpacing ? 1 / images.NonZeroSpacing(axis) : 1;
    std::vector<double>& weights = stencil.weights.emplace_back(taps);
    for (const int side : {-1, 1}) {
      weights[taps / 2 + side * stride] =
          AsStored(AsStored(AsStored(side * 0.5, first) * perUnit, first), second);
    }
  }
  return stencil;
}

bool OnlyPermutesAxes(const Matrix& direction) {
  for (const auto& row : direction) {
    for (const double cosine : row) {
      if (cosine != 0 && std::abs(cosine) != 1) {
        return false;
      }
    }
  }
  return true;
}

} // namespace

Operation Gradient(const ImageFacts& images, PixelType operatorType, bool useSpacing, bool useDirection) {
  Stencil stencil = CentralDifferences(images, useSpacing, operatorType, images.output);
  if (useDirection) {
    if (Traits(images.output).isInteger && !OnlyPermutesAxes(images.direction)) {
      throw NotAccelerated("stock ITK truncates each term when it rotates a gradient of integers");
    }
    stencil.merge.rotation = images.direction; // Even the identity, which spreads NaN between components.
  }
  UseFloatIfAllowed(stencil, images);
  return SinglePass(images, stencil, images.dimension);
}

Operation GradientMagnitude(const ImageFacts& images, bool useSpacing) {
  Stencil stencil = CentralDifferences(images, useSpacing, PixelType::Float64, PixelType::Float64);
  stencil.merge.kind = Merge::Kind::Norm;
  UseFloatIfAllowed(stencil, images);
  return SinglePass(images, stencil);
}

} // namespace voxa::detail
