#include "Launches.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Stencil& stencil, const Task& task, const Limits& limits) {
  Launch launch = StartMarch("stencil_small", task, stencil.arithmetic, limits, kStencilTiles, stencil.radius,
                             Border::Clamp, 2);
  launch.Define("AXIAL", stencil.isAxial);
  AddMerger(launch, stencil.arithmetic, stencil.merge);
  Fields weights;
  for (const std::vector<double>& sum : stencil.weights) {
    weights.Add(stencil.arithmetic, sum);
  }
  launch.arguments.push_back(weights.AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
