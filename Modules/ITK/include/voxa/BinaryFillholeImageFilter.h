#pragma once

#include <itkBinaryFillholeImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class BinaryFillholeImageFilter
 * \brief itk::BinaryFillholeImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage>
class BinaryFillholeImageFilter
    : public detail::AcceleratedFilter<BinaryFillholeImageFilter<TInputImage>,
                                       itk::BinaryFillholeImageFilter<TInputImage>> {
protected:
  BinaryFillholeImageFilter() = default;

private:
  friend typename BinaryFillholeImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) {
    return detail::FillBinaryHoles(images, this->GetFullyConnected(), this->GetForegroundValue());
  }
};

} // namespace voxa
