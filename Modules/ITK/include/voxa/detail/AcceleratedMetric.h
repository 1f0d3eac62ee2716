#pragma once

#include "voxa/GradientRecursiveGaussianImageFilter.h"
#include "voxa/detail/MetricDriver.h"
#include "voxa/detail/MetricParts.h"

namespace voxa::detail {

/// Turns the stock metric TStock into the Voxa metric TSelf. TSelf befriends this class, and may hide its
/// Describe and Publish.
template <typename TSelf, typename TStock>
class AcceleratedMetric : public DrivenObject<TSelf, TStock, MetricDriver> {
  using Fixed = typename TStock::FixedImageType;
  using Moving = typename TStock::MovingImageType;
  using Real = typename TStock::InternalComputationValueType;
  using Base = typename TStock::Superclass;
  static constexpr unsigned int kDimension = TStock::VirtualImageDimension;
  static constexpr bool kIsAccelerated = kAreComparable<Fixed, Moving, typename TStock::VirtualImageType>;

public:
  void Initialize() override {
    this->Release();
    this->KeepInnerOnStock([&] { TStock::Initialize(); });
  }

protected:
  using Result = MetricDriver::Result;

  AcceleratedMetric() {
    if constexpr (kIsAccelerated) {
      this->m_DefaultMovingImageGradientFilter =
          GradientRecursiveGaussianImageFilter<Moving, typename TStock::MovingImageGradientImageType>::New();
      this->m_MovingImageGradientFilter = this->m_DefaultMovingImageGradientFilter;
    }
  }

  /// What stock's own class adds to this is left until stock is to run.
  // NOLINTNEXTLINE(bugprone-parent-virtual-call)
  void InitializeForIteration() const override { Base::InitializeForIteration(); }

  void GetValueAndDerivativeExecute() const override {
    const auto stock = [&] {
      TStock::InitializeForIteration();
      TStock::GetValueAndDerivativeExecute();
    };
    this->Drive(
        [&](const BackendRequest& backend) -> RunReport {
          if constexpr (kIsAccelerated) {
            const Result result = this->Evaluate(MakeRequest(), backend);
            if (result.count == 0) {
              stock(); // It has its own warning or exception.
            } else {
              auto& self = const_cast<TSelf&>(static_cast<const TSelf&>(*this));
              self.m_Value = static_cast<Real>(result.value);
              self.m_NumberOfValidPoints = result.count;
              self.Publish(result);
            }
            return result.report;
          } else {
            throw NotAccelerated("its images are not real scalars in 2 or 3 dimensions");
          }
        },
        stock);
  }

private:
  friend DrivenObject<TSelf, TStock, MetricDriver>;

  static TSelf* Construct() { return new TSelf; }

  MetricParameters Describe() const { return ParametersOf(*this); }
  void Publish(const Result& /*result*/) {}

  MetricDriver::Request MakeRequest() const {
    this->RequireOwnClass();
    RequireUsualParts(*this);
    MetricDriver::Request request;
    request.parameters = static_cast<const TSelf&>(*this).Describe();
    request.stamp = MakeStamp();
    request.inputs = [this] { return ReadInputs(); };
    request.threads = static_cast<int>(this->GetMaximumNumberOfWorkUnits());
    request.fixed = ReadTransform(*this->m_FixedTransform);
    request.moving = ReadTransform(*this->m_MovingTransform);
    request.isLocal = this->HasLocalSupport();
    request.localParameters = this->GetNumberOfLocalParameters();
    if (!this->GetComputeDerivative()) {
      return request;
    }
    const std::size_t parameters = this->GetNumberOfParameters();
    const std::size_t places = request.isLocal ? this->GetVirtualRegion().GetNumberOfPixels() : 1;
    if (parameters == 0 || parameters != places * request.localParameters) {
      throw NotAccelerated("it optimises no transform, or a displacement field beside another");
    }
    if (this->GetUseFloatingPointCorrection() && request.parameters.kind != MetricKind::MutualInformation) {
      throw NotAccelerated("it uses the floating-point correction");
    }
    request.derivative = {{*FindPixelType<Real>()},
                          {{}, {static_cast<std::int64_t>(parameters), 1, 1}},
                          reinterpret_cast<std::byte*>(this->m_DerivativeResult->data_block())};
    request.jacobian = [this, columns = request.localParameters](const Triple& place, double* rows) {
      typename TStock::MovingInputPointType point;
      std::copy_n(place.begin(), kDimension, point.Begin());
      typename TStock::JacobianType jacobian(kDimension, columns);
      this->m_MovingTransform->ComputeJacobianWithRespectToParameters(point, jacobian);
      std::copy_n(jacobian.data_block(), kDimension * columns, rows);
    };
    return request;
  }

  std::vector<std::uint64_t> MakeStamp() const {
    std::vector<std::uint64_t> stamp;
    const auto add = [&](const itk::Object* object) {
      stamp.push_back(object != nullptr ? object->GetMTime() : 0);
    };
    const auto addImage = [&](const auto* image) {
      add(image);
      stamp.push_back(image != nullptr ? reinterpret_cast<std::uintptr_t>(image->GetBufferPointer()) : 0);
    };
    add(this);
    add(this->m_VirtualSampledPointSet);
    addImage(this->m_FixedInterpolator->GetInputImage());
    addImage(this->m_MovingInterpolator->GetInputImage());
    addImage(this->m_MovingImageGradientImage.GetPointer());
    for (const auto* mask :
         {AsImageMask(this->GetFixedImageMask()), AsImageMask(this->GetMovingImageMask())}) {
      add(mask);
      addImage(mask != nullptr ? mask->GetImage() : nullptr);
    }
    return stamp;
  }

  /// Stock too compares the images that it was last initialised with.
  MetricInputs ReadInputs() const {
    MetricInputs inputs{LendMasked(this->m_FixedInterpolator->GetInputImage(), this->GetFixedImageMask()),
                        LendMasked(this->m_MovingInterpolator->GetInputImage(), this->GetMovingImageMask()),
                        {}};
    inputs.domain = BufferedGridOf(*this->GetVirtualImage());
    if (this->GetUseMovingImageGradientFilter()) {
      inputs.gradients = LendBuffer(this->m_MovingImageGradientImage.GetPointer(), "gradient image").pixels;
    }
    if (this->GetUseSampledPointSet()) {
      if (this->m_VirtualSampledPointSet == nullptr || this->GetNumberOfDomainPoints() == 0) {
        throw NotAccelerated("it has no sampled points");
      }
      inputs.points.reserve(this->GetNumberOfDomainPoints());
      for (const auto& point : this->m_VirtualSampledPointSet->GetPoints()->CastToSTLConstContainer()) {
        inputs.points.push_back(PerAxis<double>(point));
      }
    }
    return inputs;
  }
};

} // namespace voxa::detail
