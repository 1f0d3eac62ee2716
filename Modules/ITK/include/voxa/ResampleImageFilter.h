#pragma once

#include <itkNearestNeighborExtrapolateImageFunction.h>
#include <itkResampleImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/Interpolators.h"
#include "voxa/detail/ItkTransforms.h"

namespace voxa {

/** \class ResampleImageFilter
 * \brief itk::ResampleImageFilter on the GPU or the CPU's vector units.
 *
 * It takes stock's nearest, linear, B-spline, windowed sinc, Gaussian and label interpolators and its nearest
 * extrapolator; and the identity, translation, matrix-and-offset, displacement field, cubic B-spline and
 * composite transforms. Vector pixels take the first two interpolators. Any other, or a subclass of one of
 * these, runs on stock ITK.
 */
template <typename TInputImage, typename TOutputImage, typename TInterpolatorPrecisionType = double,
          typename TTransformPrecisionType = TInterpolatorPrecisionType>
class ResampleImageFilter
    : public detail::AcceleratedFilter<
          ResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>,
          itk::ResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType,
                                   TTransformPrecisionType>,
          detail::OutputPixels::Any> {
protected:
  ResampleImageFilter() = default;

  /// Stock's would have a B-spline interpolator compute all its coefficients, only to discard them. It also
  /// asks
  /// for too little where an interpolator reaches far, or there is an extrapolator.
  void GenerateInputRequestedRegion() override {
    if constexpr (ResampleImageFilter::kIsAccelerated) {
      if (FindInterpolator() &&
          (!detail::FindPlainInterpolator(this->GetInterpolator()) || this->GetExtrapolator() != nullptr)) {
        return const_cast<TInputImage*>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
      }
    }
    ResampleImageFilter::Superclass::GenerateInputRequestedRegion();
  }

private:
  friend typename ResampleImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  bool KeepsGrid() const final { return false; }

  std::optional<detail::Interpolator> FindInterpolator() const {
    return detail::FindInterpolator<typename TOutputImage::PixelType>(this->GetInterpolator(),
                                                                      *this->GetInput());
  }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    using Nearest = itk::NearestNeighborExtrapolateImageFunction<TInputImage, TInterpolatorPrecisionType>;
    const auto* extrapolator = this->GetExtrapolator();
    if ((extrapolator != nullptr && typeid(*extrapolator) != typeid(Nearest)) ||
        this->GetTransform() == nullptr) {
      throw detail::NotAccelerated(
          "it has no transform, or an extrapolator other than stock ITK's nearest one");
    }
    detail::ResampleParameters parameters{detail::GridOf(*this->GetOutput()),
                                          detail::ReadTransform(*this->GetTransform())};
    parameters.Use(detail::RequireInterpolator(FindInterpolator()));
    parameters.fill = detail::RequireUniform(this->GetDefaultPixelValue());
    parameters.components = this->CountComponents();
    parameters.extrapolates = extrapolator != nullptr;
    parameters.isInFloat = std::is_same_v<TInterpolatorPrecisionType, float>;
    // From 5.3 on, a linear transform's point goes to its index unrounded.
    if (parameters.isInFloat &&
        (ITK_VERSION_MAJOR * 100 + ITK_VERSION_MINOR < 503 || !this->GetTransform()->IsLinear())) {
      parameters.mapping.AddRounding();
    }
    return detail::Resample(images, parameters);
  }
};

} // namespace voxa
