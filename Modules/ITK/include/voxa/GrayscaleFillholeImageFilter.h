#pragma once

#include <itkGrayscaleFillholeImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class GrayscaleFillholeImageFilter
 * \brief itk::GrayscaleFillholeImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class GrayscaleFillholeImageFilter
    : public detail::AcceleratedFilter<GrayscaleFillholeImageFilter<TInputImage, TOutputImage>,
                                       itk::GrayscaleFillholeImageFilter<TInputImage, TOutputImage>> {
protected:
  GrayscaleFillholeImageFilter() = default;

private:
  friend typename GrayscaleFillholeImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::FillGreyHoles(images, this->GetFullyConnected());
  }
};

} // namespace voxa
