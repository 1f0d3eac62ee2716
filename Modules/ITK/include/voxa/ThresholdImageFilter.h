#pragma once

#include <itkThresholdImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Arithmetic.h"

namespace voxa {

/** \class ThresholdImageFilter
 * \brief itk::ThresholdImageFilter on the GPU or the CPU's vector units.
 */
template <typename TImage>
class ThresholdImageFilter
    : public detail::AcceleratedFilter<ThresholdImageFilter<TImage>, itk::ThresholdImageFilter<TImage>> {
protected:
  ThresholdImageFilter() = default;

private:
  friend typename ThresholdImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::ReplaceOutside(images, this->GetLower(), this->GetUpper(), this->GetOutsideValue());
  }
};

} // namespace voxa
