#pragma once

#include <itkHessianToObjectnessMeasureImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/ShapeMeasures.h"

namespace voxa {

/** \class HessianToObjectnessMeasureImageFilter
 * \brief itk::HessianToObjectnessMeasureImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class HessianToObjectnessMeasureImageFilter
    : public detail::AcceleratedFilter<HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>,
                                       itk::HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>,
                                       detail::OutputPixels::FromVectors> {
protected:
  HessianToObjectnessMeasureImageFilter() = default;

private:
  friend typename HessianToObjectnessMeasureImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    if (!detail::kHoldsHessians<TInputImage>) {
      throw this->UnknownTypes();
    }
    return detail::MeasureShape(images, detail::MeasureOf(*this));
  }
};

} // namespace voxa
