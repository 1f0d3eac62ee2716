#pragma once

#include <itkInvertIntensityImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Arithmetic.h"

namespace voxa {

/** \class InvertIntensityImageFilter
 * \brief itk::InvertIntensityImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class InvertIntensityImageFilter
    : public detail::AcceleratedFilter<InvertIntensityImageFilter<TInputImage, TOutputImage>,
                                       itk::InvertIntensityImageFilter<TInputImage, TOutputImage>> {
protected:
  InvertIntensityImageFilter() = default;

private:
  friend typename InvertIntensityImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    // Stock hands the maximum to its functor as an output pixel.
    const auto narrowed = detail::ConvertPixel<typename TOutputImage::PixelType>(this->GetMaximum());
    const double maximum = detail::ConvertPixel<typename TInputImage::PixelType>(narrowed);
    return detail::Combine(images, detail::Binary::Subtract, {images.input, std::nullopt, maximum, true});
  }
};

} // namespace voxa
