#pragma once

#include <itkBinaryReconstructionByDilationImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class BinaryReconstructionByDilationImageFilter
 * \brief itk::BinaryReconstructionByDilationImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage>
class BinaryReconstructionByDilationImageFilter
    : public detail::AcceleratedFilter<BinaryReconstructionByDilationImageFilter<TInputImage>,
                                       itk::BinaryReconstructionByDilationImageFilter<TInputImage>> {
protected:
  BinaryReconstructionByDilationImageFilter() = default;

private:
  friend typename BinaryReconstructionByDilationImageFilter::AcceleratedFilter;

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(this->GetInput(1)); }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::ReconstructBinary(images, this->NameMask(this->GetInput(1)).value(),
                                     /*isDilation=*/true, this->GetFullyConnected(),
                                     this->GetForegroundValue(), this->GetBackgroundValue());
  }
};

} // namespace voxa
