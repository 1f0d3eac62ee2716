#pragma once

#include <itkMaskedImageToHistogramFilter.h>

#include "voxa/detail/HistogramFilter.h"

namespace voxa::Statistics {

/** \class MaskedImageToHistogramFilter
 * \brief itk::Statistics::MaskedImageToHistogramFilter on the GPU or the CPU's vector units.
 */
template <typename TImage, typename TMaskImage>
class MaskedImageToHistogramFilter
    : public detail::HistogramFilter<MaskedImageToHistogramFilter<TImage, TMaskImage>,
                                     itk::Statistics::MaskedImageToHistogramFilter<TImage, TMaskImage>> {
protected:
  MaskedImageToHistogramFilter() = default;

private:
  friend typename MaskedImageToHistogramFilter::AcceleratedSink;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetMaskImage());
  }

  int DescribeSample(detail::Sample& sample) const final {
    if constexpr (detail::ImageLayout<TMaskImage>::kIsScalar) {
      detail::MakePort(*this->GetMaskImage()).Require(sample.region.value(), "mask");
      sample.mask = 1;
      sample.maskValue = this->GetMaskValue();
      return MaskedImageToHistogramFilter::HistogramFilter::DescribeSample(sample);
    } else {
      throw this->UnknownTypes();
    }
  }
};

} // namespace voxa::Statistics
