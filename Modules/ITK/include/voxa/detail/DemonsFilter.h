#pragma once

#include "voxa/detail/Interpolators.h"
#include "voxa/detail/IterativeFilter.h"
#include "voxa/detail/filters/Demons.h"

namespace voxa::detail {

/// What the Demons filters share. TFunction is stock's equation.
template <typename TSelf, typename TStock, typename TFunction>
class DemonsFilter : public IterativeFilter<TSelf, TStock, TFunction, OutputPixels::Vector> {
protected:
  DemonsFilter() = default;

  /// Adds what only this kind of Demons has.
  virtual void ReadOwnParameters(DemonsParameters& parameters) = 0;

  /// Has the function forget its sums, unless stock's loop has done so in this iteration.
  virtual void ClearSums(TFunction& /*function*/) {}

  void SmoothDisplacementField() override {
    if (!this->IsIteratingHere()) {
      TStock::SmoothDisplacementField();
    }
  }

private:
  friend typename DemonsFilter::AcceleratedFilter;

  /// Names the sums that stock's threads hand to the function, which finds the metric from them.
  struct Function : TFunction {
    using Sums = typename Function::GlobalDataStruct;
  };

  bool KeepsGrid() const final { return false; }

  std::vector<ImagePort> GetSecondPorts() const final { return PortsOf(this->GetFixedImage()); }

  Operation Describe(const ImageFacts& images) {
    if constexpr (ImageLayout<typename TStock::FixedImageType>::kIsScalar) {
      this->RequireWholeRequest();
      const auto interpolator =
          FindPlainInterpolator(this->RequireStockEquation().GetMovingImageInterpolator());
      if (!interpolator || interpolator->interpolation != Interpolation::Linear) {
        throw NotAccelerated("its interpolator is not stock ITK's linear one");
      }
      const auto& region = this->GetOutput()->GetRequestedRegion();
      const SecondImage fixed = NameSecondImage(*this->GetFixedImage(), region, "fixed image");
      std::optional<Array> initial;
      if (this->GetInput() != nullptr) {
        initial = LendSecondImage(*this->GetInput(), region, "initial field").pixels;
      }
      m_Parameters = {images, fixed.grid, fixed.pixels.host.format.type, ToBox(region), {}, {}};
      m_IsMeasured = true;
      return Demons(ReadParameters(), fixed.pixels, initial, this->GetNumberOfIterations());
    } else {
      throw NotAccelerated("its fixed image's type is not accelerated");
    }
  }

  /// An observer may change them between iterations.
  const DemonsParameters& ReadParameters() {
    const auto sigma = [](bool smooths, const auto& values) {
      return smooths ? std::optional(PerAxis<double>(values)) : std::nullopt;
    };
    m_Parameters.fieldSigma = sigma(this->GetSmoothDisplacementField(), this->GetStandardDeviations());
    m_Parameters.updateSigma = sigma(this->GetSmoothUpdateField(), this->GetUpdateFieldStandardDeviations());
    m_Parameters.maximumError = this->GetMaximumError();
    m_Parameters.maximumKernelWidth = this->GetMaximumKernelWidth();
    m_Parameters.intensityDifferenceThreshold = this->GetIntensityDifferenceThreshold();
    ReadOwnParameters(m_Parameters);
    return m_Parameters;
  }

  void Advance(LoopState& state) final {
    m_IsMeasured = false;
    if (const auto before = m_Parameters.Settings(); ReadParameters().Settings() != before) {
      state.advance = DemonsIteration(m_Parameters);
    }
    state.advance(state);
  }

  bool IsWatched() const final {
    return this->GetMaximumRMSError() > 0 || this->HasObserver(itk::ProgressEvent());
  }

  void Publish(LoopState& state) final {
    if (std::exchange(m_IsMeasured, true)) {
      return;
    }
    const std::vector<double> totals = MeasureDemons(state, m_Parameters);
    TFunction& function = this->RequireStockEquation();
    ClearSums(function);
    auto* sums = static_cast<typename Function::Sums*>(function.GetGlobalDataPointer());
    sums->m_SumOfSquaredDifference = totals[0];
    sums->m_NumberOfPixelsProcessed = static_cast<itk::SizeValueType>(totals[1]);
    sums->m_SumOfSquaredChange = totals[2];
    function.ReleaseGlobalDataPointer(sums);
    this->SetRMSChange(function.GetRMSChange());
  }

  DemonsParameters m_Parameters;
  bool m_IsMeasured = true;
};

} // namespace voxa::detail
