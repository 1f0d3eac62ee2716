#pragma once

#include <itkReconstructionByDilationImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class ReconstructionByDilationImageFilter
 * \brief itk::ReconstructionByDilationImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ReconstructionByDilationImageFilter
    : public detail::AcceleratedFilter<ReconstructionByDilationImageFilter<TInputImage, TOutputImage>,
                                       itk::ReconstructionByDilationImageFilter<TInputImage, TOutputImage>> {
protected:
  ReconstructionByDilationImageFilter() = default;

private:
  friend typename ReconstructionByDilationImageFilter::AcceleratedFilter;

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(this->GetInput(1)); }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::Reconstruct(images, this->NameMask(this->GetInput(1)).value(),
                               /*isDilation=*/true, this->GetFullyConnected());
  }
};

} // namespace voxa
