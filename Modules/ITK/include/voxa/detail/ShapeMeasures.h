#pragma once

#include <itkHessian3DToVesselnessMeasureImageFilter.h>
#include <itkHessianToObjectnessMeasureImageFilter.h>

#include "voxa/detail/filters/Vessels.h"

/// Reads the parameters of the filters that turn a Hessian into a measure.
namespace voxa::detail {

/// Whether the image's pixels are the symmetric tensors of its own space.
template <typename TImage, typename TPixel = typename TImage::PixelType>
inline constexpr bool kHoldsHessians =
    std::is_same_v<TPixel, itk::SymmetricSecondRankTensor<float, TImage::ImageDimension>> ||
    std::is_same_v<TPixel, itk::SymmetricSecondRankTensor<double, TImage::ImageDimension>>;

template <typename TInputImage, typename TOutputImage>
ShapeMeasure MeasureOf(const itk::HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>& filter) {
  return {false,
          filter.GetAlpha(),
          filter.GetBeta(),
          filter.GetGamma(),
          static_cast<int>(filter.GetObjectDimension()),
          filter.GetBrightObject(),
          filter.GetScaleObjectnessMeasure()};
}

template <typename TPixel>
ShapeMeasure MeasureOf(const itk::Hessian3DToVesselnessMeasureImageFilter<TPixel>& filter) {
  return {true, filter.GetAlpha1(), filter.GetAlpha2()};
}

} // namespace voxa::detail
