#include <voxa/GradientMagnitudeRecursiveGaussianImageFilter.h>
#include <voxa/GradientRecursiveGaussianImageFilter.h>
#include <voxa/HessianRecursiveGaussianImageFilter.h>
#include <voxa/LaplacianRecursiveGaussianImageFilter.h>
#include <voxa/RecursiveGaussianImageFilter.h>
#include <voxa/SmoothingRecursiveGaussianImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

template <typename TImage>
struct RecursiveFilters {
  static void Register() {
    constexpr unsigned int kDimension = TImage::ImageDimension;
    const auto sigma = [](double value) { return [=](auto& filter) { filter.SetSigma(value); }; };
    AddFilter<RecursiveGaussianImageFilter, TImage>("recursive_pass_along_x", 1, sigma(2));
    AddFilter<SmoothingRecursiveGaussianImageFilter, TImage>("recursive_smoothing_sigma_2", 1, sigma(2));
    AddFilter<SmoothingRecursiveGaussianImageFilter, TImage>("recursive_smoothing_sigma_8", 1, sigma(8));
    AddFilter<GradientMagnitudeRecursiveGaussianImageFilter, TImage, float>("recursive_gradient_magnitude",
                                                                            0.4, sigma(2));
    AddFilter<LaplacianRecursiveGaussianImageFilter, TImage, float>("recursive_laplacian", 0.7, sigma(2));
    AddFilter<GradientRecursiveGaussianImageFilter, TImage, itk::CovariantVector<double, kDimension>>(
        "recursive_gradient", 0.4, sigma(2));
    AddFilter<HessianRecursiveGaussianImageFilter, TImage,
              itk::SymmetricSecondRankTensor<double, kDimension>>("recursive_hessian", 0.25, sigma(2));
  }
};

} // namespace

void RegisterRecursiveFilters() {
  RegisterFamily<RecursiveFilters>();
}

} // namespace voxa::benchmarks
