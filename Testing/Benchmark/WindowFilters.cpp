#include <voxa/DiscreteGaussianImageFilter.h>
#include <voxa/GradientImageFilter.h>
#include <voxa/GradientMagnitudeImageFilter.h>
#include <voxa/MeanImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

template <typename TPixel>
void RegisterFor() {
  const double weightSum = std::is_integral_v<TPixel> ? 0 : 1;
  for (const int radius : {1, 2}) {
    AddFilter<MeanImageFilter, TPixel>("mean_radius_" + std::to_string(radius), weightSum,
                                       [=](auto& filter) { filter.SetRadius(radius); });
  }
  AddFilter<DiscreteGaussianImageFilter, TPixel>("gaussian_variance_4", weightSum,
                                                 [](auto& filter) { filter.SetVariance(4); });
  AddFilter<DiscreteGaussianImageFilter, TPixel>("gaussian_variance_64", weightSum,
                                                 [](auto& filter) { filter.SetVariance(64); });
  AddFilter<GradientMagnitudeImageFilter, TPixel>("gradient_magnitude", weightSum, [](auto&) {});

  using Input = itk::Image<TPixel, 3>;
  using Resident = GPUImage<itk::CovariantVector<float, 3>, 3>;
  Add<GradientImageFilter<Input>, GradientImageFilter<Input, float, float, Resident>>("gradient", 1,
                                                                                      [](auto&) {});
}

} // namespace

void RegisterWindowFilters() {
  RegisterFor<float>();
  RegisterFor<short>();
}

} // namespace voxa::benchmarks
