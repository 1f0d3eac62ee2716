#pragma once

#include <itkMinimumImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class MinimumImageFilter
 * \brief itk::MinimumImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2 = TInputImage1, typename TOutputImage = TInputImage1>
class MinimumImageFilter
    : public detail::ArithmeticFilter<MinimumImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      itk::MinimumImageFilter<TInputImage1, TInputImage2, TOutputImage>,
                                      detail::Binary::Minimum> {
protected:
  MinimumImageFilter() = default;

private:
  friend typename MinimumImageFilter::AcceleratedFilter;
};

} // namespace voxa
