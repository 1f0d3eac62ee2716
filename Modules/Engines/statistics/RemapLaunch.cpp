#include "Engines/statistics/EdgesLaunch.h"
#include "Engines/statistics/Remap.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Remap& remap, const Task& task, const Limits& limits) {
  Launch launch = StartRows("remap", task, PixelType::Float64, limits);
  AddEdges<double>(launch, remap.bins.edges);
  Fields lines;
  for (const auto& [from, to, slope] : remap.lines) {
    lines.Add(PixelType::Float64, {from, to, slope});
  }
  launch.arguments.push_back(lines.AsTable());
  return launch;
}

} // namespace voxa::detail::opencl
