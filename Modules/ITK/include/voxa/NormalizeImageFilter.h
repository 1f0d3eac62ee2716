#pragma once

#include <itkNormalizeImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Intensities.h"

namespace voxa {

/** \class NormalizeImageFilter
 * \brief itk::NormalizeImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class NormalizeImageFilter
    : public detail::AcceleratedFilter<NormalizeImageFilter<TInputImage, TOutputImage>,
                                       itk::NormalizeImageFilter<TInputImage, TOutputImage>> {
protected:
  NormalizeImageFilter() = default;

private:
  friend typename NormalizeImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const { return detail::Normalize(images); }
};

} // namespace voxa
