#include <voxa/GradientMagnitudeRecursiveGaussianImageFilter.h>
#include <voxa/GradientRecursiveGaussianImageFilter.h>
#include <voxa/HessianRecursiveGaussianImageFilter.h>
#include <voxa/LaplacianRecursiveGaussianImageFilter.h>
#include <voxa/RecursiveGaussianImageFilter.h>
#include <voxa/SmoothingRecursiveGaussianImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {

void RegisterRecursiveFilters() {
  const auto sigma = [](double value) { return [=](auto& filter) { filter.SetSigma(value); }; };
  AddFilter<RecursiveGaussianImageFilter, float>("recursive_pass_along_x", 1, sigma(2));
  AddFilter<SmoothingRecursiveGaussianImageFilter, float>("recursive_smoothing_sigma_2", 1, sigma(2));
  AddFilter<SmoothingRecursiveGaussianImageFilter, float>("recursive_smoothing_sigma_8", 1, sigma(8));
  AddFilter<GradientMagnitudeRecursiveGaussianImageFilter, float>("recursive_gradient_magnitude", 0.4,
                                                                  sigma(2));
  AddFilter<LaplacianRecursiveGaussianImageFilter, float>("recursive_laplacian", 0.7, sigma(2));
  AddFilter<GradientRecursiveGaussianImageFilter, float, itk::CovariantVector<double, 3>>(
      "recursive_gradient", 0.4, sigma(2));
  AddFilter<HessianRecursiveGaussianImageFilter, float, itk::SymmetricSecondRankTensor<double, 3>>(
      "recursive_hessian", 0.25, sigma(2));
}

} // namespace voxa::benchmarks
