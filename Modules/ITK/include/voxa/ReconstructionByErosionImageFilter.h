#pragma once

#include <itkReconstructionByErosionImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class ReconstructionByErosionImageFilter
 * \brief itk::ReconstructionByErosionImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ReconstructionByErosionImageFilter
    : public detail::AcceleratedFilter<ReconstructionByErosionImageFilter<TInputImage, TOutputImage>,
                                       itk::ReconstructionByErosionImageFilter<TInputImage, TOutputImage>> {
protected:
  ReconstructionByErosionImageFilter() = default;

private:
  friend typename ReconstructionByErosionImageFilter::AcceleratedFilter;

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(this->GetInput(1)); }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::Reconstruct(images, this->NameMask(this->GetInput(1)).value(),
                               /*isDilation=*/false, this->GetFullyConnected());
  }
};

} // namespace voxa
