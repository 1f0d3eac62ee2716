#pragma once

#include <itkCorrelationImageToImageMetricv4.h>

#include "voxa/detail/AcceleratedMetric.h"

namespace voxa {

/** Minus the squared correlation of two images, as itk::CorrelationImageToImageMetricv4. */
template <typename TFixedImage, typename TMovingImage, typename TVirtualImage = TFixedImage,
          typename TReal = double,
          typename TTraits =
              itk::DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TReal>>
class CorrelationImageToImageMetricv4
    : public detail::AcceleratedMetric<
          CorrelationImageToImageMetricv4<TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>,
          itk::CorrelationImageToImageMetricv4<TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>> {
protected:
  CorrelationImageToImageMetricv4() = default;

private:
  friend typename CorrelationImageToImageMetricv4::AcceleratedMetric;

  detail::MetricParameters Describe() const {
    if (this->HasLocalSupport()) {
      throw detail::NotAccelerated("stock's correlation has no derivative for a displacement field");
    }
    return detail::ParametersIn<TReal>(detail::MetricKind::Correlation);
  }
};

} // namespace voxa
