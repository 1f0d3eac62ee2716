#pragma once

#include <itkExponentialDisplacementFieldImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Fields.h"

namespace voxa {

/** \class ExponentialDisplacementFieldImageFilter
 * \brief itk::ExponentialDisplacementFieldImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ExponentialDisplacementFieldImageFilter
    : public detail::AcceleratedFilter<
          ExponentialDisplacementFieldImageFilter<TInputImage, TOutputImage>,
          itk::ExponentialDisplacementFieldImageFilter<TInputImage, TOutputImage>,
          detail::OutputPixels::Any> {
protected:
  ExponentialDisplacementFieldImageFilter() = default;

private:
  friend typename ExponentialDisplacementFieldImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    this->RequireWholeRequest();
    return detail::ExponentialField(images, this->GetMaximumNumberOfIterations(),
                                    this->GetAutomaticNumberOfIterations(), this->GetComputeInverse());
  }
};

} // namespace voxa
