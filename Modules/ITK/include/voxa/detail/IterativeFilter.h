#pragma once

#include <itkEventObject.h>

#include <typeinfo>
#include <utility>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/LoopState.h"

namespace voxa::detail {

/// Base of the filters that derive from itk::DenseFiniteDifferenceImageFilter. Stock's own loop runs, with
/// its halting, events and abort, and only the steps that touch pixels are replaced. TFunction is stock's
/// equation.
template <typename TSelf, typename TStock, typename TFunction, OutputPixels VOutput = OutputPixels::Scalar>
class IterativeFilter : public AcceleratedFilter<TSelf, TStock, VOutput> {
protected:
  using TimeStep = typename TStock::TimeStepType;

  IterativeFilter() = default;

  /// Does the work of one iteration.
  virtual void Advance(LoopState& state) = 0;

  /// Called where an observer or the caller could next ask the filter what it has measured.
  virtual void Publish(LoopState& /*state*/) {}

  /// Whether that is after each iteration, even with no observer of IterationEvent.
  virtual bool IsWatched() const { return false; }

  bool IsIteratingHere() const { return m_State != nullptr; }

  /// Throws NotAccelerated if the application has changed what an iteration does.
  TFunction& RequireStockEquation() const {
    auto* function = this->GetDifferenceFunction().GetPointer();
    if (this->IsSubclassed()) {
      throw NotAccelerated("it is a subclass, which may take part in each iteration");
    }
    if (function == nullptr || typeid(*function) != typeid(TFunction)) {
      throw NotAccelerated("it has a custom difference function");
    }
    return static_cast<TFunction&>(*function);
  }

  void CopyInputToOutput() override {
    if (!IsIteratingHere()) {
      TStock::CopyInputToOutput();
    }
  }

  void AllocateUpdateBuffer() override {
    m_LacksUpdateBuffer = IsIteratingHere();
    if (!IsIteratingHere()) {
      TStock::AllocateUpdateBuffer();
    }
  }

  TimeStep CalculateChange() override {
    if (IsIteratingHere()) {
      return {};
    }
    if (m_LacksUpdateBuffer) {
      AllocateUpdateBuffer(); // Stock is going on from where Voxa left off.
    }
    return TStock::CalculateChange();
  }

  void ApplyUpdate(const TimeStep& timeStep) override {
    if (!IsIteratingHere()) {
      return TStock::ApplyUpdate(timeStep);
    }
    Advance(*m_State);
    const bool isObserved = this->HasObserver(itk::IterationEvent());
    if (isObserved || IsWatched()) {
      Publish(*m_State);
    }
    if (isObserved) {
      m_State->Show();
    }
    this->GetOutput()->Modified();
  }

private:
  FilterDriver::Looping GetLooping() final {
    return {this->GetIsInitialized(), this->GetManualReinitialization()};
  }

  void Restart() final { this->SetStateToUninitialized(); }

  void Iterate(LoopState& state) final {
    struct Leave {
      LoopState*& pointer;
      ~Leave() { pointer = nullptr; }
    } const leave{m_State};
    m_State = &state;
    TStock::GenerateData(); // NOLINT(bugprone-parent-virtual-call): the parent's is what led here.
    Publish(state);
  }

  LoopState* m_State = nullptr;
  bool m_LacksUpdateBuffer = false;
};

} // namespace voxa::detail
