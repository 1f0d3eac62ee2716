#pragma once

#include "voxa/detail/Survey.h"

/// Each gives the greatest value that counts as background. It is exact in float if the pixels are.
namespace voxa::detail {

/// The moments are the sample's, and finite. If all its values are equal, they are all background.
double OtsuThreshold(const Surveyor& surveyor, const Sample& sample, const Moments& moments,
                     std::size_t bins);

/// As itk::OtsuThresholdImageFilter finds it for image 0.
double StockOtsuThreshold(const Surveyor& surveyor, PixelType type, std::size_t bins);

} // namespace voxa::detail
