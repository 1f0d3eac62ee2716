#pragma once

#include <itkSigmoidImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Arithmetic.h"

namespace voxa {

/** \class SigmoidImageFilter
 * \brief itk::SigmoidImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class SigmoidImageFilter
    : public detail::AcceleratedFilter<SigmoidImageFilter<TInputImage, TOutputImage>,
                                       itk::SigmoidImageFilter<TInputImage, TOutputImage>> {
protected:
  SigmoidImageFilter() = default;

private:
  friend typename SigmoidImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    // Stock subtracts the two in their own type, where int may wrap round.
    using Pixel = typename TOutputImage::PixelType;
    using Exact = std::conditional_t<std::is_integral_v<Pixel>, std::int64_t, Pixel>;
    const auto height = static_cast<decltype(Pixel{} - Pixel{})>(Exact{this->GetOutputMaximum()} -
                                                                 Exact{this->GetOutputMinimum()});
    return detail::Sigmoid(images, this->GetAlpha(), this->GetBeta(), height, this->GetOutputMinimum());
  }
};

} // namespace voxa
