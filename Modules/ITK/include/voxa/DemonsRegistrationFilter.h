#pragma once

#include <itkDemonsRegistrationFilter.h>

#include "voxa/detail/DemonsFilter.h"

namespace voxa {

/** \class DemonsRegistrationFilter
 * \brief itk::DemonsRegistrationFilter on the GPU or the CPU's vector units.
 *
 * The field stays on the device until the last iteration, unless IterationEvent has an observer. A subclass,
 * a custom difference function, or an interpolator other than the linear one runs on stock ITK.
 */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class DemonsRegistrationFilter
    : public detail::DemonsFilter<
          DemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
          itk::DemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
          itk::DemonsRegistrationFunction<TFixedImage, TMovingImage, TDisplacementField>> {
protected:
  DemonsRegistrationFilter() = default;

private:
  friend typename DemonsRegistrationFilter::AcceleratedFilter;

  void ReadOwnParameters(detail::DemonsParameters& parameters) final {
    parameters.usesMovingGradient = this->GetUseMovingImageGradient();
  }
};

} // namespace voxa
