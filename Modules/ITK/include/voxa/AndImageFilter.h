#pragma once

#include <itkAndImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class AndImageFilter
 * \brief itk::AndImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class AndImageFilter
    : public detail::ArithmeticFilter<AndImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::AndImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::And> {
protected:
  AndImageFilter() = default;

private:
  friend typename AndImageFilter::AcceleratedFilter;
};

} // namespace voxa
