#pragma once

#include <itkFlatStructuringElement.h>

#include <algorithm>
#include <cstring>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Morphology.h"

/// What the morphology filters share.
namespace voxa::detail {

/// Stock's binary filters take each value that is not 0 as a member, and its grey ones each that is above 0.
template <typename TKernel>
Element ToElement(const TKernel& kernel, bool isGrey) {
  const auto isMember = [isGrey](auto value) {
    return isGrey ? value > decltype(value){} : value != decltype(value){};
  };
  Element element{PerAxis<std::int64_t>(kernel.GetRadius()), {}};
  // A large box takes longer to copy than a small image does to filter. Its values are all alike.
  element.isWholeWindow =
      kernel.Size() > 0 && isMember(kernel[0]) &&
      std::memcmp(&kernel[0], &kernel[0] + 1, (kernel.Size() - 1) * sizeof(kernel[0])) == 0;
  if (!element.isWholeWindow) {
    element.members.resize(kernel.Size());
    std::transform(kernel.Begin(), kernel.End(), element.members.begin(), isMember);
  }
  return element;
}

template <typename TFilter>
Element GreyElementOf(const TFilter& filter) {
  using Algorithm = decltype(filter.GetAlgorithm());
  Element element = ToElement(filter.GetKernel(), true);
  if (!element.IsBox() &&
      (filter.GetAlgorithm() == Algorithm::ANCHOR || filter.GetAlgorithm() == Algorithm::VHGW)) {
    throw NotAccelerated("its kernel is a polygon, on which stock ITK's algorithms disagree");
  }
  return element;
}

template <typename TSelf, typename TStock, Morph VMorph>
class BinaryMorphologyFilter : public AcceleratedFilter<TSelf, TStock> {
protected:
  BinaryMorphologyFilter() = default;

  Operation Describe(const ImageFacts& images) const {
    return BinaryMorphology(images, VMorph, ToElement(this->GetKernel(), false), this->GetForegroundValue(),
                            this->GetBackgroundValue(), this->GetBoundaryToForeground());
  }
};

template <typename TSelf, typename TStock, Morph VMorph>
class GreyMorphologyFilter : public AcceleratedFilter<TSelf, TStock> {
protected:
  GreyMorphologyFilter() = default;

  Operation Describe(const ImageFacts& images) const {
    return GreyMorphology(images, VMorph, GreyElementOf(*this), this->GetBoundary());
  }
};

template <typename TSelf, typename TStock, Morph VFirst>
class GreyPairFilter : public AcceleratedFilter<TSelf, TStock> {
protected:
  GreyPairFilter() = default;

  /// Stock's asks for one radius here, and its inner filters ask for the second when they run.
  void GenerateInputRequestedRegion() override {
    TStock::GenerateInputRequestedRegion();
    this->PadInputRequest(this->GetRadius());
  }

  Operation Describe(const ImageFacts& images) const {
    if (images.input != images.output) {
      throw NotAccelerated("its input and output pixel types differ");
    }
    return GreyPair(images, VFirst, GreyElementOf(*this), this->GetSafeBorder());
  }
};

} // namespace voxa::detail
