#pragma once

#include <itkFlatStructuringElement.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/operations/Morphology.h"

/// What dilation and erosion share.
namespace voxa::detail {

/// Stock's binary filters take each value that is not 0 as a member, and its grey ones each that is above 0.
template <typename TKernel>
Element ToElement(const TKernel& kernel, bool isGrey) {
  Element element{PerAxis<std::int64_t>(kernel.GetRadius()), {}};
  for (auto value = kernel.Begin(); value != kernel.End(); ++value) {
    element.members.push_back(isGrey ? static_cast<double>(*value) > 0 : static_cast<double>(*value) != 0);
  }
  return element;
}

template <typename TSelf, typename TStock, Morph VMorph>
class BinaryMorphologyFilter : public AcceleratedFilter<TSelf, TStock> {
protected:
  BinaryMorphologyFilter() = default;

private:
  friend typename BinaryMorphologyFilter::AcceleratedFilter;

  Operation Describe(const ImageFacts& images) const {
    return BinaryMorphology(images, VMorph, ToElement(this->GetKernel(), false), this->GetForegroundValue(),
                            this->GetBackgroundValue(), this->GetBoundaryToForeground());
  }
};

template <typename TSelf, typename TStock, Morph VMorph>
class GreyMorphologyFilter : public AcceleratedFilter<TSelf, TStock> {
protected:
  GreyMorphologyFilter() = default;

private:
  friend typename GreyMorphologyFilter::AcceleratedFilter;

  Operation Describe(const ImageFacts& images) const {
    using Algorithm = decltype(this->GetAlgorithm());
    const Element element = ToElement(this->GetKernel(), true);
    if (!element.IsBox() &&
        (this->GetAlgorithm() == Algorithm::ANCHOR || this->GetAlgorithm() == Algorithm::VHGW)) {
      throw NotAccelerated("its kernel is a polygon, on which stock ITK's algorithms disagree");
    }
    return GreyMorphology(images, VMorph, element, this->GetBoundary());
  }
};

} // namespace voxa::detail
