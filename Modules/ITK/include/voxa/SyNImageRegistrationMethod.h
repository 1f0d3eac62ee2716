#pragma once

#include <itkSyNImageRegistrationMethod.h>

#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/MetricParts.h"
#include "voxa/detail/SynDriver.h"

namespace voxa {

/** Symmetric diffeomorphic registration, as itk::SyNImageRegistrationMethod, with each level on the device.
 *
 * Within a level the two transforms to the middle are brought up to date when a getter is called. So an
 * observer must ask for them each time, and not keep a pointer. */
template <typename TFixedImage, typename TMovingImage,
          typename TOutputTransform = itk::DisplacementFieldTransform<double, TFixedImage::ImageDimension>,
          typename TVirtualImage = TFixedImage,
          typename TPointSet = itk::PointSet<unsigned int, TFixedImage::ImageDimension>>
class SyNImageRegistrationMethod
    : public detail::DrivenObject<
          SyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>,
          itk::SyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage,
                                          TPointSet>,
          detail::SynDriver> {
  using Stock =
      itk::SyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>;

public:
  /// @name The two halves of the transform
  /// @{

  /// As stock's. During a level, the fields are first fetched from the device.
  const TOutputTransform* GetFixedToMiddleTransform() const override {
    return Shown(this->m_FixedToMiddleTransform);
  }
  const TOutputTransform* GetMovingToMiddleTransform() const override {
    return Shown(this->m_MovingToMiddleTransform);
  }
  TOutputTransform* GetModifiableFixedToMiddleTransform() override {
    return Shown(this->m_FixedToMiddleTransform);
  }
  TOutputTransform* GetModifiableMovingToMiddleTransform() override {
    return Shown(this->m_MovingToMiddleTransform);
  }
#ifndef ITK_FUTURE_LEGACY_REMOVE
  TOutputTransform* GetFixedToMiddleTransform() override {
    return Shown(this->m_FixedToMiddleTransform);
  }
  TOutputTransform* GetMovingToMiddleTransform() override {
    return Shown(this->m_MovingToMiddleTransform);
  }
#endif
  void SetFixedToMiddleTransform(TOutputTransform* transform) override {
    this->ShowFields();
    Stock::SetFixedToMiddleTransform(transform);
  }
  void SetMovingToMiddleTransform(TOutputTransform* transform) override {
    this->ShowFields();
    Stock::SetMovingToMiddleTransform(transform);
  }
  /// @}

protected:
  SyNImageRegistrationMethod() = default;

  void GenerateData() override {
    this->KeepInnerOnStock([&] { Stock::GenerateData(); });
  }

  void StartOptimization() override {
    this->Drive(
        [&](const detail::BackendRequest& backend) -> RunReport {
          if constexpr (detail::kAreComparable<TFixedImage, TMovingImage, TVirtualImage>) {
            return this->RunLevel(DescribeLevel(), backend);
          } else {
            throw detail::NotAccelerated("its images are not real scalars in 2 or 3 dimensions");
          }
        },
        [&] { Stock::StartOptimization(); });
  }

private:
  friend typename SyNImageRegistrationMethod::DrivenObject;

  using Real = typename Stock::RealType;
  using Field = typename Stock::DisplacementFieldType;
  using Fields = detail::SynDriver::Fields;

  static SyNImageRegistrationMethod* Construct() {
    return new SyNImageRegistrationMethod;
  }

  TOutputTransform* Shown(TOutputTransform* transform) const {
    this->ShowFields();
    return transform;
  }

  /// Nothing unless the metric is of this stock class, or of Voxa's in its place.
  template <typename TMetric>
  std::optional<detail::MetricParameters> TryMetric() const {
    const auto* metric = dynamic_cast<const TMetric*>(this->m_Metric.GetPointer());
    const auto* ours = dynamic_cast<const detail::RegistrationDriver*>(metric);
    const bool isKnown =
        metric != nullptr && (ours != nullptr ? !ours->IsSubclassed() : typeid(*metric) == typeid(TMetric));
    return isKnown ? std::optional(detail::ParametersOf(*metric)) : std::nullopt;
  }

  detail::SynParameters ReadParameters() const {
    using Fixed = TFixedImage;
    using Moving = TMovingImage;
    auto known =
        TryMetric<itk::ANTSNeighborhoodCorrelationImageToImageMetricv4<Fixed, Moving, TVirtualImage, Real>>();
    known = known
                ? known
                : TryMetric<
                      itk::MattesMutualInformationImageToImageMetricv4<Fixed, Moving, TVirtualImage, Real>>();
    known =
        known ? known : TryMetric<itk::MeanSquaresImageToImageMetricv4<Fixed, Moving, TVirtualImage, Real>>();
    if (!known) {
      throw detail::NotAccelerated(
          "its metric is not one of mutual information, mean squares and neighbourhood correlation");
    }
    const auto& metric = static_cast<const typename Stock::ImageMetricType&>(*this->m_Metric);
    detail::RequireUsualParts(metric);
    if (metric.GetUseSampledPointSet() || !this->m_DownsampleImagesForMetricDerivatives ||
        (metric.GetUseMovingImageGradientFilter() && !detail::HasDefaultGradientFilter(metric))) {
      throw detail::NotAccelerated(
          "it samples points, does not downsample its images, or has its own gradient filter");
    }
    detail::SynParameters parameters{*known,
                                     this->GetLearningRate(),
                                     this->GetGaussianSmoothingVarianceForTheUpdateField(),
                                     this->GetGaussianSmoothingVarianceForTheTotalField(),
                                     this->GetAverageMidPointGradients(),
                                     metric.GetUseMovingImageGradientFilter()};
    if (!this->m_OptimizerWeightsAreIdentity && this->m_OptimizerWeights.Size() == Stock::ImageDimension) {
      std::copy(this->m_OptimizerWeights.begin(), this->m_OptimizerWeights.end(), parameters.weights.begin());
    }
    return parameters;
  }

  Fields LendFields(const detail::Grid& domain) const {
    Fields fields;
    auto next = fields.begin();
    for (const TOutputTransform* half :
         {this->m_FixedToMiddleTransform.GetPointer(), this->m_MovingToMiddleTransform.GetPointer()}) {
      detail::ReadTransform(*half);
      for (const Field* field : {half->GetDisplacementField(), half->GetInverseDisplacementField()}) {
        const detail::SecondImage lent = detail::LendBuffer(field, "field to the middle");
        if (!(lent.grid.Bounds() == domain.Bounds()) ||
            !lent.grid.IsAlignedWith(domain, 1e-4 * domain.spacing[0], 1e-6)) {
          throw detail::NotAccelerated("its fields are not on the level's domain");
        }
        *next++ = lent.pixels.host;
      }
    }
    return fields;
  }

  void Publish(const std::function<void(const Fields&)>& fill) {
    std::array<typename Field::Pointer, 4> images;
    Fields fields;
    for (std::size_t number = 0; number < images.size(); ++number) {
      const Field& old = *this->m_FixedToMiddleTransform->GetDisplacementField();
      images[number] = Field::New();
      images[number]->CopyInformation(&old);
      images[number]->SetRegions(old.GetBufferedRegion());
      detail::ProvideBuffer(*images[number]);
      fields[number] = detail::MakePort(*images[number]).buffered;
    }
    fill(fields);
    this->m_FixedToMiddleTransform->SetDisplacementField(images[0]);
    this->m_FixedToMiddleTransform->SetInverseDisplacementField(images[1]);
    this->m_MovingToMiddleTransform->SetDisplacementField(images[2]);
    this->m_MovingToMiddleTransform->SetInverseDisplacementField(images[3]);
  }

  detail::SynDriver::Level DescribeLevel() {
    this->RequireOwnClass();
    ReadParameters();
    detail::SynDriver::Level level;
    level.domain = detail::BufferedGridOf(*this->GetCurrentLevelVirtualDomainImage());
    level.images = {detail::LendMasked(this->m_FixedSmoothImages[0].GetPointer(),
                                       this->m_FixedImageMasks[0].GetPointer()),
                    detail::LendMasked(this->m_MovingSmoothImages[0].GetPointer(),
                                       this->m_MovingImageMasks[0].GetPointer())};
    for (detail::MaskedImage& image : level.images) {
      image.toMask = {}; // Stock resamples the mask's image, wherever the mask has been moved.
    }
    if (const auto* initial = this->GetFixedInitialTransform()) {
      level.initial[0] = detail::ReadTransform(*initial);
    }
    level.initial[1] = detail::ReadTransform(*this->m_CompositeTransform);
    level.iterations = static_cast<double>(this->m_NumberOfIterationsPerLevel[this->m_CurrentLevel]);
    level.window = this->GetConvergenceWindowSize();
    level.threads = detail::ApplicationThreads(this);
    level.fields = [this, domain = level.domain] { return LendFields(domain); };
    level.parameters = [this] { return ReadParameters(); };
    level.begin = [this] {
      return this->m_CurrentIteration++ < this->m_NumberOfIterationsPerLevel[this->m_CurrentLevel] &&
             !this->m_IsConverged;
    };
    level.end = [this](double value, std::optional<double> convergence) {
      constexpr Real kNone = std::numeric_limits<Real>::max();
      this->m_CurrentMetricValue = std::isnan(value) ? kNone : static_cast<Real>(value);
      this->m_CurrentConvergenceValue = static_cast<Real>(convergence.value_or(kNone));
      this->m_IsConverged = this->m_CurrentConvergenceValue < this->GetConvergenceThreshold();
      this->InvokeEvent(itk::IterationEvent());
    };
    level.publish = [this](const auto& fill) { Publish(fill); };
    return level;
  }
};

} // namespace voxa
