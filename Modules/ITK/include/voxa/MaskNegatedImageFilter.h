#pragma once

#include <itkMaskNegatedImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class MaskNegatedImageFilter
 * \brief itk::MaskNegatedImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TMaskImage, typename TOutputImage = TInputImage>
class MaskNegatedImageFilter
    : public detail::MaskingFilter<MaskNegatedImageFilter<TInputImage, TMaskImage, TOutputImage>,
                                   itk::MaskNegatedImageFilter<TInputImage, TMaskImage, TOutputImage>, true> {
protected:
  MaskNegatedImageFilter() = default;

private:
  friend typename MaskNegatedImageFilter::AcceleratedFilter;
};

} // namespace voxa
