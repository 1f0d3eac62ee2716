#pragma once

#include <itkRelabelComponentImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/StockPrivates.h"
#include "voxa/detail/filters/Labels.h"

namespace voxa {

/** \class RelabelComponentImageFilter
 * \brief itk::RelabelComponentImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class RelabelComponentImageFilter
    : public detail::AcceleratedFilter<RelabelComponentImageFilter<TInputImage, TOutputImage>,
                                       itk::RelabelComponentImageFilter<TInputImage, TOutputImage>> {
protected:
  RelabelComponentImageFilter() = default;

private:
  friend typename RelabelComponentImageFilter::AcceleratedFilter;

  using Stock = itk::RelabelComponentImageFilter<TInputImage, TOutputImage>;

  detail::Operation Describe(const detail::ImageFacts& images) {
    if constexpr (detail::kReachesPrivates<TInputImage> && detail::kReachesPrivates<TOutputImage, true>) {
      return detail::RelabelComponents(images, this->GetMinimumObjectSize(), this->GetSortByObjectSize(),
                                       [this](const detail::Relabelling& found) { Publish(found); });
    } else {
      throw this->UnknownTypes();
    }
  }

  void Publish(const detail::Relabelling& found) {
    float ofPixel = 1;
    for (const double spacing : this->GetInput()->GetSpacing()) {
      ofPixel *= spacing;
    }
    // These two getters give stock's own members.
    const_cast<typename Stock::ObjectSizeInPixelsContainerType&>(this->GetSizeOfObjectsInPixels())
        .assign(found.sizes.begin(), found.sizes.end());
    auto& volumes = const_cast<typename Stock::ObjectSizeInPhysicalUnitsContainerType&>(
        this->GetSizeOfObjectsInPhysicalUnits());
    volumes.resize(found.sizes.size());
    std::transform(found.sizes.begin(), found.sizes.end(), volumes.begin(),
                   [=](std::uint64_t size) { return static_cast<float>(size) * ofPixel; });
    detail::PrivateOf<detail::ObjectCount, itk::SizeValueType, Stock>(*this) = found.sizes.size();
    detail::PrivateOf<detail::OriginalObjectCount, itk::SizeValueType, Stock>(*this) = found.before;
  }
};

} // namespace voxa
