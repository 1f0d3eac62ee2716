#pragma once

#include <itkXorImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class XorImageFilter
 * \brief itk::XorImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class XorImageFilter
    : public detail::ArithmeticFilter<XorImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::XorImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Xor> {
protected:
  XorImageFilter() = default;

private:
  friend typename XorImageFilter::AcceleratedFilter;
};

} // namespace voxa
