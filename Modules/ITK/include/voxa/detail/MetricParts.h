#pragma once

#include <itkANTSNeighborhoodCorrelationImageToImageMetricv4.h>
#include <itkImageMaskSpatialObject.h>
#include <itkMattesMutualInformationImageToImageMetricv4.h>
#include <itkMeanSquaresImageToImageMetricv4.h>

#include "voxa/detail/Error.h"
#include "voxa/detail/ImageAccess.h"
#include "voxa/detail/ItkTransforms.h"
#include "voxa/detail/filters/Metrics.h"

/// Reads the parts of ITK's image metrics. Each function throws NotAccelerated for a part that Voxa does not
/// know.
namespace voxa::detail {

template <typename TImage>
constexpr bool IsRealImage() {
  return ImageLayout<TImage>::kIsScalar && std::is_floating_point_v<typename TImage::PixelType>;
}

template <typename TFixed, typename TMoving, typename TVirtual>
inline constexpr bool kAreComparable = IsRealImage<TFixed>() && IsRealImage<TMoving>() &&
                                       unsigned{TFixed::ImageDimension} ==
                                           unsigned{TMoving::ImageDimension} &&
                                       unsigned{TFixed::ImageDimension} == unsigned{TVirtual::ImageDimension};

/// A metric takes the buffered region for the whole image.
template <unsigned int VDimension>
Grid BufferedGridOf(const itk::ImageBase<VDimension>& image) {
  Grid grid = GridOf(image);
  const Box box = ToBox(image.GetBufferedRegion());
  if (box.IsEmpty()) {
    throw NotAccelerated("one of its images has no pixels");
  }
  grid.start = box.start;
  grid.size = box.size;
  return grid;
}

template <typename TImage>
SecondImage LendBuffer(const TImage* image, const char* name) {
  if (image == nullptr) {
    throw NotAccelerated(std::string("it has no ") + name);
  }
  return {BufferedGridOf(*image), LendSecondImage(*image, image->GetBufferedRegion(), name).pixels};
}

/// Null if there is none.
template <unsigned int VDimension>
const itk::ImageMaskSpatialObject<VDimension>* AsImageMask(const itk::SpatialObject<VDimension>* mask) {
  using ImageMask = itk::ImageMaskSpatialObject<VDimension>;
  if (mask != nullptr && typeid(*mask) != typeid(ImageMask)) {
    throw NotAccelerated("its mask is no ImageMaskSpatialObject of unsigned char");
  }
  const auto* known = static_cast<const ImageMask*>(mask);
#if ITK_VERSION_MAJOR * 100 + ITK_VERSION_MINOR >= 504
  if (known != nullptr && known->GetUseMaskValue()) {
    throw NotAccelerated("its mask uses a mask value");
  }
#endif
  return known;
}

template <typename TImage>
MaskedImage LendMasked(const TImage* image, const itk::SpatialObject<TImage::ImageDimension>* mask) {
  MaskedImage masked{LendBuffer(image, "image")};
  if (const auto* known = AsImageMask(mask)) {
    masked.mask = LendBuffer(known->GetImage(), "image in its mask");
    const auto& toMask = *known->GetObjectToWorldTransformInverse();
    masked.toMask = {ToMatrix(toMask.GetMatrix()), {}, PerAxis<double>(toMask.GetOffset())};
  }
  return masked;
}

template <typename TImage, typename TReal>
void RequireLinear(const itk::InterpolateImageFunction<TImage, TReal>* interpolator) {
  if (interpolator == nullptr ||
      typeid(*interpolator) != typeid(itk::LinearInterpolateImageFunction<TImage, TReal>)) {
    throw NotAccelerated("its interpolators are not linear");
  }
}

/// Whether it takes the usual central differences.
template <typename TUsual, typename TFunction>
bool IsUsualCalculator(const TFunction* calculator) {
  if (calculator == nullptr || typeid(*calculator) != typeid(TUsual)) {
    return false;
  }
  RequireLinear(static_cast<const TUsual*>(calculator)->GetInterpolator());
  return static_cast<const TUsual*>(calculator)->GetUseImageDirection();
}

template <typename TMetric>
void RequireUsualParts(const TMetric& metric) {
  RequireLinear(metric.GetFixedInterpolator());
  RequireLinear(metric.GetMovingInterpolator());
  using Usual = typename TMetric::DefaultMovingImageGradientCalculator;
  if (!metric.GetGradientSourceIncludesMoving() ||
      (!metric.GetUseMovingImageGradientFilter() &&
       !IsUsualCalculator<Usual>(metric.GetMovingImageGradientCalculator()))) {
    throw NotAccelerated("it does not take the moving image's gradient in the usual way");
  }
}

template <typename TMetric>
bool HasDefaultGradientFilter(const TMetric& metric) {
  struct Derived : TMetric { // It may name the protected member.
    static auto Default() { return &Derived::m_DefaultMovingImageGradientFilter; }
  };
  return metric.GetMovingImageGradientFilter() == (metric.*Derived::Default()).GetPointer();
}

template <typename TReal>
MetricParameters ParametersIn(MetricKind kind) {
  MetricParameters parameters{kind, std::numeric_limits<TReal>::epsilon()};
  parameters.isInFloat = std::is_same_v<TReal, float>;
  return parameters;
}

/// Without the ranges of its bins.
template <typename TFixed, typename TMoving, typename TVirtual, typename TReal, typename TTraits>
MetricParameters ParametersOf(
    const itk::MattesMutualInformationImageToImageMetricv4<TFixed, TMoving, TVirtual, TReal, TTraits>&
        metric) {
  if (metric.GetNumberOfHistogramBins() > MetricParameters::kMostBins) {
    throw NotAccelerated("it has more than 512 bins");
  }
  MetricParameters parameters = ParametersIn<TReal>(MetricKind::MutualInformation);
  parameters.bins = static_cast<std::int64_t>(metric.GetNumberOfHistogramBins());
  return parameters;
}

template <typename TFixed, typename TMoving, typename TVirtual, typename TReal, typename TTraits>
MetricParameters ParametersOf(
    const itk::ANTSNeighborhoodCorrelationImageToImageMetricv4<TFixed, TMoving, TVirtual, TReal, TTraits>&
        metric) {
  MetricParameters parameters = ParametersIn<TReal>(MetricKind::NeighbourhoodCorrelation);
  parameters.radius = PerAxis<std::int64_t>(metric.GetRadius());
  return parameters;
}

template <typename TFixed, typename TMoving, typename TVirtual, typename TReal, typename TTraits>
MetricParameters ParametersOf(
    const itk::MeanSquaresImageToImageMetricv4<TFixed, TMoving, TVirtual, TReal, TTraits>& /*metric*/) {
  return ParametersIn<TReal>(MetricKind::MeanSquares);
}

} // namespace voxa::detail
