#pragma once

#include "voxa/detail/IterativeFilter.h"
#include "voxa/detail/filters/Diffusion.h"

namespace voxa::detail {

/// What the two anisotropic diffusion filters share.
template <typename TSelf, typename TStock, typename TFunction, FlowKind VKind>
class DiffusionFilter : public IterativeFilter<TSelf, TStock, TFunction> {
protected:
  DiffusionFilter() = default;

  /// Stock's warns of an unstable time step and reports progress. With a fixed gradient it reads no pixel.
  void InitializeIteration() override {
    if (!this->IsIteratingHere() || this->m_GradientMagnitudeIsFixed) {
      return TStock::InitializeIteration();
    }
    struct Restore {
      bool& isFixed;
      TFunction& function;
      double energy = function.GetAverageGradientMagnitudeSquared();
      ~Restore() {
        isFixed = false;
        function.SetAverageGradientMagnitudeSquared(energy);
      }
    } const restore{this->m_GradientMagnitudeIsFixed, this->RequireStockEquation()};
    this->m_GradientMagnitudeIsFixed = true;
    TStock::InitializeIteration();
  }

private:
  friend typename DiffusionFilter::AcceleratedFilter;

  Operation Describe(const ImageFacts& images) {
    this->RequireStockEquation();
    m_Images = images;
    m_Images.size = ToBox(this->GetOutput()->GetRequestedRegion()).size;
    m_HasMeasured = false;
    m_Step = StepAfter(0);
    return Diffusion(m_Images, m_Step, this->GetNumberOfIterations());
  }

  DiffusionStep StepAfter(itk::IdentifierType elapsed) const {
    const double fixed = this->GetFixedAverageGradientMagnitude();
    DiffusionStep step{VKind,
                       this->GetTimeStep(),
                       this->GetConductanceParameter(),
                       this->GetUseImageSpacing(),
                       fixed * fixed,
                       false};
    if (!this->m_GradientMagnitudeIsFixed) {
      if (this->GetConductanceScalingUpdateInterval() == 0) {
        throw Error("the conductance scaling update interval is 0");
      }
      step.measures = elapsed % this->GetConductanceScalingUpdateInterval() == 0;
      // Until it is next measured, an update that goes on from an earlier one uses what that left.
      step.energy = step.measures || m_HasMeasured
                        ? std::nullopt
                        : std::optional(this->RequireStockEquation().GetAverageGradientMagnitudeSquared());
    }
    return step;
  }

  void Advance(LoopState& state) final {
    const DiffusionStep step = StepAfter(this->GetElapsedIterations());
    m_HasMeasured = m_HasMeasured || step.measures;
    if (std::exchange(m_Step, step).Fields() != step.Fields()) {
      state.advance = DiffusionIteration(m_Images, step);
    }
    state.advance(state);
  }

  void Publish(LoopState& state) final {
    if (m_HasMeasured) {
      this->RequireStockEquation().SetAverageGradientMagnitudeSquared(
          state.executor.Read(state.table).front());
    }
  }

  ImageFacts m_Images;
  DiffusionStep m_Step;
  bool m_HasMeasured = false;
};

} // namespace voxa::detail
