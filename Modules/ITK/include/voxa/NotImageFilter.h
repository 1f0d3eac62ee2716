#pragma once

#include <itkNotImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa {

/** \class NotImageFilter
 * \brief itk::NotImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class NotImageFilter : public detail::AcceleratedFilter<NotImageFilter<TInputImage, TOutputImage>,
                                                        itk::NotImageFilter<TInputImage, TOutputImage>> {
protected:
  NotImageFilter() = default;

private:
  friend typename NotImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::BinaryThreshold(images, 0, 0, this->GetForegroundValue(), this->GetBackgroundValue());
  }
};

} // namespace voxa
