#pragma once

#include <itkBinShrinkImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Shrinking.h"

namespace voxa {

/** \class BinShrinkImageFilter
 * \brief itk::BinShrinkImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class BinShrinkImageFilter
    : public detail::AcceleratedFilter<BinShrinkImageFilter<TInputImage, TOutputImage>,
                                       itk::BinShrinkImageFilter<TInputImage, TOutputImage>> {
protected:
  BinShrinkImageFilter() = default;

private:
  friend typename BinShrinkImageFilter::AcceleratedFilter;

  bool KeepsGrid() const final { return false; }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::BinShrink(images, detail::GridOf(*this->GetOutput()),
                             detail::PerAxis<std::int64_t>(this->GetShrinkFactors(), 1));
  }
};

} // namespace voxa
