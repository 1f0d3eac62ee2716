#pragma once

#include <itkMeanSquaresImageToImageMetricv4.h>

#include "voxa/detail/AcceleratedMetric.h"

namespace voxa {

/** The mean of the squared differences between two images, as itk::MeanSquaresImageToImageMetricv4. */
template <typename TFixedImage, typename TMovingImage, typename TVirtualImage = TFixedImage,
          typename TReal = double,
          typename TTraits =
              itk::DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TReal>>
class MeanSquaresImageToImageMetricv4
    : public detail::AcceleratedMetric<
          MeanSquaresImageToImageMetricv4<TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>,
          itk::MeanSquaresImageToImageMetricv4<TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>> {
protected:
  MeanSquaresImageToImageMetricv4() = default;

private:
  friend typename MeanSquaresImageToImageMetricv4::AcceleratedMetric;
};

} // namespace voxa
