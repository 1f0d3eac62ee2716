#include <algorithm>

#include "Launches.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Stencil& stencil, const Task& task, const Limits& limits) {
  const PixelType work = stencil.arithmetic;
  const bool isPlainSum = stencil.merge.kind == Merge::Kind::Components && !stencil.isAxial;
  if (isPlainSum && std::count(stencil.radius.begin(), stencil.radius.end(), 0) == 2) {
    SeparableWindow line;
    line.radius = stencil.radius;
    line.weights.fill(stencil.weights[0]);
    line.arithmetic = work;
    return AxisLaunch(line, task, limits, stencil.merge.gains[0]);
  }

  Fields weights;
  for (const std::vector<double>& sum : stencil.weights) {
    weights.Add(work, sum);
  }

  const auto [x, y, z] = stencil.radius;
  if (x == 1 && y == 1 && z <= 1) {
    Launch launch =
        StartMarch("stencil_small", task, work, limits, kStencilTiles, stencil.radius, Border::Clamp, 2);
    launch.Define("AXIAL", stencil.isAxial);
    AddMerger(launch, work, stencil.merge);
    launch.arguments.push_back(weights.AsValue());
    return launch;
  }
  Launch launch = StartRows("stencil_any", task, work, limits);
  AddMerger(launch, work, stencil.merge);
  launch.arguments.push_back(
      Fields().Add(PixelType::Int32, {stencil.radius.begin(), stencil.radius.end()}).AsValue());
  launch.arguments.push_back(weights.AsTable());
  return launch;
}

} // namespace voxa::detail::opencl
