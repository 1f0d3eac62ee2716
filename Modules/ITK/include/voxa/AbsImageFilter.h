#pragma once

#include <itkAbsImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class AbsImageFilter
 * \brief itk::AbsImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class AbsImageFilter
    : public detail::UnaryFilter<AbsImageFilter<TInputImage, TOutputImage>,
                                 itk::AbsImageFilter<TInputImage, TOutputImage>, detail::Unary::Abs> {
protected:
  AbsImageFilter() = default;

private:
  friend typename AbsImageFilter::AcceleratedFilter;
};

} // namespace voxa
