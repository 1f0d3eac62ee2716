#pragma once

#include <optional>
#include <tuple>

#include "voxa/detail/EngineOptions.h"
#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// One iteration of anisotropic diffusion or curvature flow.
struct DiffusionStep {
  FlowKind kind = FlowKind::Diffusion;
  double timeStep = 0;
  double conductance = 1;
  bool useSpacing = true;
  /// The mean squared gradient, if it is given. Otherwise it is measured now, or else kept from the last
  /// time.
  std::optional<double> energy;
  bool measures = true;

  auto Fields() const { return std::tie(kind, timeStep, conductance, useSpacing, energy, measures); }
};

/// The state's table is the mean squared gradient, as it was last measured.
Loop::Part DiffusionIteration(const ImageFacts& images, const DiffusionStep& step);

/// The output type must be real.
Operation Diffusion(const ImageFacts& images, const DiffusionStep& step, std::uint64_t iterations);

} // namespace voxa::detail
