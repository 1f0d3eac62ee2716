#pragma once

#include <itkBinaryReconstructionByErosionImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class BinaryReconstructionByErosionImageFilter
 * \brief itk::BinaryReconstructionByErosionImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage>
class BinaryReconstructionByErosionImageFilter
    : public detail::AcceleratedFilter<BinaryReconstructionByErosionImageFilter<TInputImage>,
                                       itk::BinaryReconstructionByErosionImageFilter<TInputImage>> {
protected:
  BinaryReconstructionByErosionImageFilter() = default;

private:
  friend typename BinaryReconstructionByErosionImageFilter::AcceleratedFilter;

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(this->GetInput(1)); }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::ReconstructBinary(images, this->NameMask(this->GetInput(1)).value(),
                                     /*isDilation=*/false, this->GetFullyConnected(),
                                     this->GetForegroundValue(), this->GetBackgroundValue());
  }
};

} // namespace voxa
