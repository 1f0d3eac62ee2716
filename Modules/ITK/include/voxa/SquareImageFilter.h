#pragma once

#include <itkSquareImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class SquareImageFilter
 * \brief itk::SquareImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class SquareImageFilter
    : public detail::UnaryFilter<SquareImageFilter<TInputImage, TOutputImage>,
                                 itk::SquareImageFilter<TInputImage, TOutputImage>, detail::Unary::Square> {
protected:
  SquareImageFilter() = default;

private:
  friend typename SquareImageFilter::AcceleratedFilter;
};

} // namespace voxa
