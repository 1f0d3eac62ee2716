#pragma once

#include <array>
#include <optional>

#include "Engines/Holder.h"
#include "voxa/detail/EngineOptions.h"

namespace voxa::detail {

/// One explicit time step of a smoothing equation, between real volumes of one type. The edge pixel repeats.
///
/// Differences of pixels are rounded to that type, and so is the change, before and after the time step
/// scales it. A second input is one pixel of the arithmetic's type: the mean squared gradient, unless
/// `energy` gives it.
struct Flow {
  FlowKind kind = FlowKind::Diffusion;
  int dimension = 3;
  std::array<double, 3> scales{}; ///< Per pixel along each axis; 0 along one that the image lacks.
  double timeStep = 0;
  double conductance = 1;
  std::optional<double> energy;
  PixelType arithmetic = PixelType::Float64;
  /// The second input has another component: the share of the gradients that are finite. Its mean has counted
  /// the others as 0.
  bool hasFiniteShare = false;

  Extent Radius() const { return {1, 1, dimension == 3 ? 1 : 0}; }
};

inline EngineFacts FactsOf(const Flow& flow) {
  return {{Window{flow.Radius()}, Whole{}},
          (flow.kind == FlowKind::MeanCurvature ? 45 : 170) * Slowdown(flow.arithmetic),
          flow.arithmetic};
}

namespace cpu {
void Run(const Flow& flow, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Flow& flow, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
