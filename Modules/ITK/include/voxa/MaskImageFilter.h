#pragma once

#include <itkMaskImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class MaskImageFilter
 * \brief itk::MaskImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TMaskImage, typename TOutputImage = TInputImage>
class MaskImageFilter
    : public detail::MaskingFilter<MaskImageFilter<TInputImage, TMaskImage, TOutputImage>,
                                   itk::MaskImageFilter<TInputImage, TMaskImage, TOutputImage>, false> {
protected:
  MaskImageFilter() = default;

private:
  friend typename MaskImageFilter::AcceleratedFilter;
};

} // namespace voxa
