#pragma once

#include <itkAddImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class AddImageFilter
 * \brief itk::AddImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class AddImageFilter
    : public detail::ArithmeticFilter<AddImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::AddImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Add> {
protected:
  AddImageFilter() = default;

private:
  friend typename AddImageFilter::AcceleratedFilter;
};

} // namespace voxa
