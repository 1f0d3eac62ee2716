#pragma once

#include <itkConnectedThresholdImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class ConnectedThresholdImageFilter
 * \brief itk::ConnectedThresholdImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ConnectedThresholdImageFilter
    : public detail::AcceleratedFilter<ConnectedThresholdImageFilter<TInputImage, TOutputImage>,
                                       itk::ConnectedThresholdImageFilter<TInputImage, TOutputImage>> {
protected:
  ConnectedThresholdImageFilter() = default;

private:
  friend typename ConnectedThresholdImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    std::vector<detail::Extent> seeds;
    for (const auto& seed : this->GetSeeds()) {
      seeds.push_back(detail::PerAxis<std::int64_t>(seed));
    }
    const bool isFull =
        this->GetConnectivity() == itk::ConnectedThresholdImageFilterEnums::Connectivity::FullConnectivity;
    return detail::GrowRegion(images, std::move(seeds), this->GetLower(), this->GetUpper(), isFull,
                              this->GetReplaceValue());
  }
};

} // namespace voxa
