#pragma once

#include <itkExpImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class ExpImageFilter
 * \brief itk::ExpImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ExpImageFilter
    : public detail::UnaryFilter<ExpImageFilter<TInputImage, TOutputImage>,
                                 itk::ExpImageFilter<TInputImage, TOutputImage>, detail::Unary::Exp> {
protected:
  ExpImageFilter() = default;

private:
  friend typename ExpImageFilter::AcceleratedFilter;
};

} // namespace voxa
