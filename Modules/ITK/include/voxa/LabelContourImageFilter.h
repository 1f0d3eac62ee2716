#pragma once

#include <itkLabelContourImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class LabelContourImageFilter
 * \brief itk::LabelContourImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class LabelContourImageFilter
    : public detail::AcceleratedFilter<LabelContourImageFilter<TInputImage, TOutputImage>,
                                       itk::LabelContourImageFilter<TInputImage, TOutputImage>> {
protected:
  LabelContourImageFilter() = default;

private:
  friend typename LabelContourImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    if (!Traits(images.input).isInteger) {
      throw detail::NotAccelerated("its labels are real numbers");
    }
    return detail::LabelContour(images, this->GetFullyConnected(), this->GetBackgroundValue());
  }
};

} // namespace voxa
