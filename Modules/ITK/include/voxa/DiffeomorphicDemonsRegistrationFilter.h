#pragma once

#include <itkDiffeomorphicDemonsRegistrationFilter.h>

#include "voxa/detail/SymmetricDemonsFilter.h"

namespace voxa {

/** \class DiffeomorphicDemonsRegistrationFilter
 * \brief itk::DiffeomorphicDemonsRegistrationFilter on the GPU or the CPU's vector units.
 *
 * It behaves as voxa::DemonsRegistrationFilter does. The gradient type MappedMoving runs on stock ITK too.
 */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class DiffeomorphicDemonsRegistrationFilter
    : public detail::SymmetricDemonsFilter<
          DiffeomorphicDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>,
          itk::DiffeomorphicDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>> {
protected:
  DiffeomorphicDemonsRegistrationFilter() = default;

private:
  friend typename DiffeomorphicDemonsRegistrationFilter::AcceleratedFilter;

  using Update = detail::SymmetricDemons::Update;

  Update GetUpdate() const final {
    return this->GetUseFirstOrderExp() ? Update::Composed : Update::Exponential;
  }
};

} // namespace voxa
