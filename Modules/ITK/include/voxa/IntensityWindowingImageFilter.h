#pragma once

#include <itkIntensityWindowingImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Arithmetic.h"

namespace voxa {

/** \class IntensityWindowingImageFilter
 * \brief itk::IntensityWindowingImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class IntensityWindowingImageFilter
    : public detail::AcceleratedFilter<IntensityWindowingImageFilter<TInputImage, TOutputImage>,
                                       itk::IntensityWindowingImageFilter<TInputImage, TOutputImage>> {
protected:
  IntensityWindowingImageFilter() = default;

private:
  friend typename IntensityWindowingImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    const auto pair = [](double lower, double upper) { return std::array{lower, upper}; };
    return detail::Windowing(images, pair(this->GetWindowMinimum(), this->GetWindowMaximum()),
                             pair(this->GetOutputMinimum(), this->GetOutputMaximum()));
  }
};

} // namespace voxa
