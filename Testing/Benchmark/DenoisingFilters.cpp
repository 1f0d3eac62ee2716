#include <voxa/BilateralImageFilter.h>
#include <voxa/CurvatureAnisotropicDiffusionImageFilter.h>
#include <voxa/CurvatureFlowImageFilter.h>
#include <voxa/GradientAnisotropicDiffusionImageFilter.h>
#include <voxa/MedianImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

template <typename TImage>
struct DenoisingFilters {
  static void Register() {
    for (const int radius : {1, 2, 3, 5, 8}) {
      AddFilter<MedianImageFilter, TImage>("median_radius_" + std::to_string(radius), 0,
                                           [=](auto& filter) { filter.SetRadius(radius); });
    }
    AddFilter<BilateralImageFilter, TImage>("bilateral_sigma_1", 1, [](auto& filter) {
      filter.SetDomainSigma(1.0);
      filter.SetRangeSigma(300); // So that much of the noise is within its reach.
    });

    constexpr double kIterativeBound = 10;
    const auto iterate = [](auto& filter) { filter.SetNumberOfIterations(4); };
    AddFilter<GradientAnisotropicDiffusionImageFilter, TImage, float>("gradient_diffusion_4_iterations",
                                                                      kIterativeBound, iterate);
    AddFilter<CurvatureAnisotropicDiffusionImageFilter, TImage, float>("curvature_diffusion_4_iterations",
                                                                       kIterativeBound, iterate);
    AddFilter<CurvatureFlowImageFilter, TImage, float>("curvature_flow_4_iterations", kIterativeBound,
                                                       iterate);
  }
};

} // namespace

void RegisterDenoisingFilters() {
  RegisterFamily<DenoisingFilters>();
}

} // namespace voxa::benchmarks
