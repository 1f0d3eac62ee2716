#pragma once

#include <itkMaximumImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class MaximumImageFilter
 * \brief itk::MaximumImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class MaximumImageFilter
    : public detail::ArithmeticFilter<MaximumImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::MaximumImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Maximum> {
protected:
  MaximumImageFilter() = default;

private:
  friend typename MaximumImageFilter::AcceleratedFilter;
};

} // namespace voxa
