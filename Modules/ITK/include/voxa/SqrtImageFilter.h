#pragma once

#include <itkSqrtImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class SqrtImageFilter
 * \brief itk::SqrtImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class SqrtImageFilter
    : public detail::UnaryFilter<SqrtImageFilter<TInputImage, TOutputImage>,
                                 itk::SqrtImageFilter<TInputImage, TOutputImage>, detail::Unary::Sqrt> {
protected:
  SqrtImageFilter() = default;

private:
  friend typename SqrtImageFilter::AcceleratedFilter;
};

} // namespace voxa
