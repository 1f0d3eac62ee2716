#pragma once

#include <itkOrImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class OrImageFilter
 * \brief itk::OrImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class OrImageFilter
    : public detail::ArithmeticFilter<OrImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::OrImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Or> {
protected:
  OrImageFilter() = default;

private:
  friend typename OrImageFilter::AcceleratedFilter;
};

} // namespace voxa
