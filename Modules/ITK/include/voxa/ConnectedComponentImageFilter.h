#pragma once

#include <itkConnectedComponentImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class ConnectedComponentImageFilter
 * \brief itk::ConnectedComponentImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage, typename TMaskImage = TInputImage>
class ConnectedComponentImageFilter
    : public detail::AcceleratedFilter<
          ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>,
          itk::ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>> {
protected:
  ConnectedComponentImageFilter() = default;

private:
  friend typename ConnectedComponentImageFilter::AcceleratedFilter;

  using Stock = itk::ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetMaskImage());
  }

  detail::Operation Describe(const detail::ImageFacts& images) {
    const std::optional<detail::Array> mask = this->NameMask(this->GetMaskImage());
    return detail::ConnectedComponents(images, this->GetFullyConnected(), this->GetBackgroundValue(), mask,
                                       [this](std::uint64_t count) {
                                         const_cast<typename Stock::LabelType&>(Stock::GetObjectCount()) =
                                             count; // Stock's getter gives its own member.
                                       });
  }
};

} // namespace voxa
