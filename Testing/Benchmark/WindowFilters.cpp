#include <voxa/BoxMeanImageFilter.h>
#include <voxa/DiscreteGaussianImageFilter.h>
#include <voxa/GradientImageFilter.h>
#include <voxa/GradientMagnitudeImageFilter.h>
#include <voxa/MeanImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

template <typename TImage>
struct WindowFilters {
  static void Register() {
    const double weightSum = std::is_integral_v<typename TImage::PixelType> ? 0 : 1;
    const auto radius = [](int value) { return [=](auto& filter) { filter.SetRadius(value); }; };
    AddFilter<MeanImageFilter, TImage>("mean_radius_1", weightSum, radius(1));
    AddFilter<MeanImageFilter, TImage>("mean_radius_2", weightSum, radius(2));
    AddFilter<BoxMeanImageFilter, TImage>("box_mean_radius_2", weightSum, radius(2));
    for (const int variance : {4, 64}) {
      AddFilter<DiscreteGaussianImageFilter, TImage>("gaussian_variance_" + std::to_string(variance),
                                                     weightSum,
                                                     [=](auto& filter) { filter.SetVariance(variance); });
    }
    AddFilter<GradientMagnitudeImageFilter, TImage>("gradient_magnitude", weightSum, kDefaults);

    using Resident = GPUImage<itk::CovariantVector<float, TImage::ImageDimension>, TImage::ImageDimension>;
    Add<GradientImageFilter<TImage>, GradientImageFilter<TImage, float, float, Resident>>("gradient", 1,
                                                                                          kDefaults);
  }
};

} // namespace

void RegisterWindowFilters() {
  RegisterFamily<WindowFilters>();
}

} // namespace voxa::benchmarks
