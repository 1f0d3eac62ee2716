#pragma once

#include <itkDivideImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class DivideImageFilter
 * \brief itk::DivideImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2, typename TOutputImage>
class DivideImageFilter
    : public detail::ArithmeticFilter<DivideImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::DivideImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Divide> {
protected:
  DivideImageFilter() = default;

private:
  friend typename DivideImageFilter::AcceleratedFilter;
};

} // namespace voxa
