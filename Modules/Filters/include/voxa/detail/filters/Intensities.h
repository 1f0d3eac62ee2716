#pragma once

#include "voxa/detail/Operation.h"

/// Stock's filters that measure an image and then map its values.
namespace voxa::detail {

/// The extremes as stock finds them. It starts from the ends of the type, and passes over NaN.
std::array<double, 2> StockExtremes(const Moments& moments, PixelType type);

struct Rescaling {
  double least;
  double greatest;
  double scale;
  double shift;
};

/// Takes the extremes of `region` to `range`, and tells `publish` how.
Operation RescaleIntensity(const ImageFacts& images, const std::optional<Box>& region,
                           const std::array<double, 2>& range,
                           const std::function<void(const Rescaling&)>& publish);

Operation Normalize(const ImageFacts& images);

} // namespace voxa::detail
