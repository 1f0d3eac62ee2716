#include <itkGaussianOperator.h>
#include <voxa/BinaryThresholdImageFilter.h>
#include <voxa/CastImageFilter.h>
#include <voxa/ClampImageFilter.h>
#include <voxa/LaplacianImageFilter.h>
#include <voxa/NeighborhoodOperatorImageFilter.h>
#include <voxa/ShiftScaleImageFilter.h>
#include <voxa/SobelEdgeDetectionImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

template <typename TImage>
struct SimpleFilters {
  using Pixel = typename TImage::PixelType;

  static void Register() {
    if constexpr (std::is_floating_point_v<Pixel>) { // Stock takes no other.
      AddFilter<LaplacianImageFilter, TImage>("laplacian", 12, kDefaults);
    }
    AddFilter<SobelEdgeDetectionImageFilter, TImage, float>("sobel", 44, kDefaults);
    AddFilter<NeighborhoodOperatorImageFilter, TImage, Pixel, float>(
        "operator_of_7_taps", 1, [](auto& filter) {
          itk::GaussianOperator<float, TImage::ImageDimension> weights;
          weights.SetDirection(1);
          weights.CreateDirectional();
          filter.SetOperator(weights);
        });
    using Other = std::conditional_t<std::is_integral_v<Pixel>, float, short>;
    AddFilter<CastImageFilter, TImage, Other>("cast", 0, kDefaults);
    AddFilter<BinaryThresholdImageFilter, TImage, unsigned char>(
        "threshold_to_uchar", 0, [](auto& filter) { filter.SetLowerThreshold(1000); });
    AddFilter<ClampImageFilter, TImage>("clamp", 0, [](auto& filter) {
      filter.SetBounds(500, 2500);
      filter.InPlaceOff();
    });
    AddFilter<ShiftScaleImageFilter, TImage>("shift_and_scale", 0,
                                             [](auto& filter) { filter.SetScale(0.3); });
  }
};

} // namespace

void RegisterSimpleFilters() {
  RegisterFamily<SimpleFilters>();
}

} // namespace voxa::benchmarks
