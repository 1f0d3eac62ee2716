#pragma once

#include <itkAbsoluteValueDifferenceImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class AbsoluteValueDifferenceImageFilter
 * \brief itk::AbsoluteValueDifferenceImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2, typename TOutputImage>
class AbsoluteValueDifferenceImageFilter
    : public detail::ArithmeticFilter<
          AbsoluteValueDifferenceImageFilter<TInputImage1, TInputImage2, TOutputImage>,
          itk::AbsoluteValueDifferenceImageFilter<TInputImage1, TInputImage2, TOutputImage>,
          detail::Binary::AbsoluteDifference> {
protected:
  AbsoluteValueDifferenceImageFilter() = default;

private:
  friend typename AbsoluteValueDifferenceImageFilter::AcceleratedFilter;
};

} // namespace voxa
