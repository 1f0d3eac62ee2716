#pragma once

#include <itkBinaryContourImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class BinaryContourImageFilter
 * \brief itk::BinaryContourImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class BinaryContourImageFilter
    : public detail::AcceleratedFilter<BinaryContourImageFilter<TInputImage, TOutputImage>,
                                       itk::BinaryContourImageFilter<TInputImage, TOutputImage>> {
protected:
  BinaryContourImageFilter() = default;

private:
  friend typename BinaryContourImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::BinaryContour(images, this->GetFullyConnected(), this->GetForegroundValue(),
                                 this->GetBackgroundValue());
  }
};

} // namespace voxa
