#pragma once

#include <itkHessian3DToVesselnessMeasureImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/ShapeMeasures.h"

namespace voxa {

/** \class Hessian3DToVesselnessMeasureImageFilter
 * \brief itk::Hessian3DToVesselnessMeasureImageFilter on the GPU or the CPU's vector units.
 */
template <typename TPixel>
class Hessian3DToVesselnessMeasureImageFilter
    : public detail::AcceleratedFilter<Hessian3DToVesselnessMeasureImageFilter<TPixel>,
                                       itk::Hessian3DToVesselnessMeasureImageFilter<TPixel>,
                                       detail::OutputPixels::FromVectors> {
protected:
  Hessian3DToVesselnessMeasureImageFilter() = default;

private:
  friend typename Hessian3DToVesselnessMeasureImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::MeasureShape(images, detail::MeasureOf(*this));
  }
};

} // namespace voxa
