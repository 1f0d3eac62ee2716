#pragma once

#include <itkLogImageFilter.h>

#include "voxa/detail/PointwiseFilters.h"

namespace voxa {

/** \class LogImageFilter
 * \brief itk::LogImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class LogImageFilter
    : public detail::UnaryFilter<LogImageFilter<TInputImage, TOutputImage>,
                                 itk::LogImageFilter<TInputImage, TOutputImage>, detail::Unary::Log> {
protected:
  LogImageFilter() = default;

private:
  friend typename LogImageFilter::AcceleratedFilter;
};

} // namespace voxa
