#pragma once

#include <itkFastSymmetricForcesDemonsRegistrationFilter.h>

#include "voxa/detail/SymmetricDemonsFilter.h"

namespace voxa {

/** \class FastSymmetricForcesDemonsRegistrationFilter
 * \brief itk::FastSymmetricForcesDemonsRegistrationFilter on the GPU or the CPU's vector units.
 *
 * It behaves as voxa::DemonsRegistrationFilter does. The gradient type MappedMoving runs on stock ITK too.
 */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class FastSymmetricForcesDemonsRegistrationFilter
    : public detail::SymmetricDemonsFilter<
          FastSymmetricForcesDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
          itk::FastSymmetricForcesDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>> {
protected:
  FastSymmetricForcesDemonsRegistrationFilter() = default;

private:
  friend typename FastSymmetricForcesDemonsRegistrationFilter::AcceleratedFilter;

  detail::SymmetricDemons::Update GetUpdate() const final { return detail::SymmetricDemons::Update::Added; }
};

} // namespace voxa
