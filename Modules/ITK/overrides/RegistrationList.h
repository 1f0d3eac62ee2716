#pragma once

#include <vector>

#include "voxa/ANTSNeighborhoodCorrelationImageToImageMetricv4.h"
#include "voxa/CorrelationImageToImageMetricv4.h"
#include "voxa/Factory.h"
#include "voxa/MattesMutualInformationImageToImageMetricv4.h"
#include "voxa/MeanSquaresImageToImageMetricv4.h"
#include "voxa/SyNImageRegistrationMethod.h"

/// The family of overrides that only real images have. It is apart from OverrideList.h, since its headers
/// take long to read.
namespace voxa::detail {

template <typename In, typename Real>
void AppendRegistrationIn(std::vector<Override>& list) {
  using Transform = itk::DisplacementFieldTransform<Real, In::ImageDimension>;
  list.push_back(Override::Of<ANTSNeighborhoodCorrelationImageToImageMetricv4<In, In, In, Real>>());
  list.push_back(Override::Of<CorrelationImageToImageMetricv4<In, In, In, Real>>());
  list.push_back(Override::Of<MattesMutualInformationImageToImageMetricv4<In, In, In, Real>>());
  list.push_back(Override::Of<MeanSquaresImageToImageMetricv4<In, In, In, Real>>());
  list.push_back(Override::Of<SyNImageRegistrationMethod<In, In, Transform>>());
}

template <typename TPixel, unsigned int VDimension>
void AppendRegistration(std::vector<Override>& list) {
  AppendRegistrationIn<itk::Image<TPixel, VDimension>, double>(list);
  if constexpr (std::is_same_v<TPixel, float>) {
    AppendRegistrationIn<itk::Image<TPixel, VDimension>, float>(list);
  }
}

} // namespace voxa::detail
