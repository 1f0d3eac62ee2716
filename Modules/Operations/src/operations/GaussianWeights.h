#pragma once

#include <itkGaussianOperator.h>

#include <vector>

namespace voxa::detail {

/// Those of stock ITK's discrete Gaussian along one axis, for a variance in pixels.
inline std::vector<double> GaussianWeights(double variance, double maximumError, unsigned int maximumWidth) {
  itk::GaussianOperator<double, 1> kernel;
  kernel.SetVariance(variance);
  kernel.SetMaximumError(maximumError);
  kernel.SetMaximumKernelWidth(maximumWidth);
  kernel.CreateDirectional();
  return {kernel.Begin(), kernel.End()};
}

} // namespace voxa::detail
