#include <itkGaussianOperator.h>
#include <voxa/BinaryThresholdImageFilter.h>
#include <voxa/BoxMeanImageFilter.h>
#include <voxa/CastImageFilter.h>
#include <voxa/ClampImageFilter.h>
#include <voxa/LaplacianImageFilter.h>
#include <voxa/NeighborhoodOperatorImageFilter.h>
#include <voxa/ShiftScaleImageFilter.h>
#include <voxa/SobelEdgeDetectionImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {

void RegisterSimpleFilters() {
  const auto defaults = [](auto&) {};
  AddFilter<BoxMeanImageFilter, float>("box_mean_radius_2", 1, [](auto& filter) { filter.SetRadius(2); });
  AddFilter<LaplacianImageFilter, float>("laplacian", 12, defaults);
  AddFilter<SobelEdgeDetectionImageFilter, float>("sobel", 44, defaults);
  AddFilter<NeighborhoodOperatorImageFilter, float>("operator_of_7_taps", 1, [](auto& filter) {
    itk::GaussianOperator<float, 3> weights;
    weights.SetDirection(1);
    weights.CreateDirectional();
    filter.SetOperator(weights);
  });
  AddFilter<CastImageFilter, short, float>("cast_to_float", 0, defaults);
  AddFilter<BinaryThresholdImageFilter, short, unsigned char>(
      "threshold_to_uchar", 0, [](auto& filter) { filter.SetLowerThreshold(1000); });
  AddFilter<ClampImageFilter, float>("clamp", 0, [](auto& filter) {
    filter.SetBounds(500, 2500);
    filter.InPlaceOff();
  });
  AddFilter<ShiftScaleImageFilter, float>("shift_and_scale", 0, [](auto& filter) { filter.SetScale(0.3); });
}

} // namespace voxa::benchmarks
