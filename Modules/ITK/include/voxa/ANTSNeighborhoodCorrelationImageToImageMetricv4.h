#pragma once

#include <itkANTSNeighborhoodCorrelationImageToImageMetricv4.h>

#include "voxa/detail/AcceleratedMetric.h"

namespace voxa {

/** Minus the mean of the squared correlations within windows, as
 * itk::ANTSNeighborhoodCorrelationImageToImageMetricv4. */
template <typename TFixedImage, typename TMovingImage, typename TVirtualImage = TFixedImage,
          typename TReal = double,
          typename TTraits =
              itk::DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TReal>>
class ANTSNeighborhoodCorrelationImageToImageMetricv4
    : public detail::AcceleratedMetric<ANTSNeighborhoodCorrelationImageToImageMetricv4<
                                           TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>,
                                       itk::ANTSNeighborhoodCorrelationImageToImageMetricv4<
                                           TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>> {
protected:
  ANTSNeighborhoodCorrelationImageToImageMetricv4() = default;

private:
  friend typename ANTSNeighborhoodCorrelationImageToImageMetricv4::AcceleratedMetric;
};

} // namespace voxa
