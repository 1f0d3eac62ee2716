#pragma once

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// As itk::DiscreteGaussianImageFilter names them.
struct DiscreteGaussianParameters {
  std::array<double, 3> variance{};
  std::array<double, 3> maximumError{};
  unsigned maximumKernelWidth = 0;
  unsigned filterDimensionality = 0;
  bool useImageSpacing = true;
};

Operation DiscreteGaussian(const ImageFacts& images, const DiscreteGaussianParameters& parameters);

/// With the sampled Gaussian that FSL, SPM and SciPy mean. The sigmas are in pixels.
Operation SampledGaussian(const ImageFacts& images, const Triple& sigmas);

} // namespace voxa::detail
