#pragma once

#include <itkBSplineDecompositionImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Resampling.h"

namespace voxa {

/** \class BSplineDecompositionImageFilter
 * \brief itk::BSplineDecompositionImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class BSplineDecompositionImageFilter
    : public detail::AcceleratedFilter<BSplineDecompositionImageFilter<TInputImage, TOutputImage>,
                                       itk::BSplineDecompositionImageFilter<TInputImage, TOutputImage>> {
protected:
  BSplineDecompositionImageFilter() = default;

private:
  friend typename BSplineDecompositionImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::SplineCoefficients(images, static_cast<int>(this->GetSplineOrder()));
  }
};

} // namespace voxa
