#pragma once

#include <itkSubtractImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class SubtractImageFilter
 * \brief itk::SubtractImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class SubtractImageFilter
    : public detail::ArithmeticFilter<SubtractImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::SubtractImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Subtract> {
protected:
  SubtractImageFilter() = default;

private:
  friend typename SubtractImageFilter::AcceleratedFilter;
};

} // namespace voxa
