#pragma once

#include <itkMultiplyImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class MultiplyImageFilter
 * \brief itk::MultiplyImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class MultiplyImageFilter
    : public detail::ArithmeticFilter<MultiplyImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::MultiplyImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Multiply> {
protected:
  MultiplyImageFilter() = default;

private:
  friend typename MultiplyImageFilter::AcceleratedFilter;
};

} // namespace voxa
