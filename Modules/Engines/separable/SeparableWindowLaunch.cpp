#include <algorithm>

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/separable/SeparableWindow.h"

namespace voxa::detail::opencl {
namespace {

/// Adds what average.cl needs.
void AddAverage(Launch& launch, const SeparableWindow& window, const Task& task, double gain = 1) {
  launch.Define("WEIGHTED", window.IsWeighted());
  launch.Define("DIVIDES", window.divisor.has_value());

  constexpr double kFar = 1 << 30;
  std::vector<double> counted(3);
  std::vector<double> lower(3);
  std::vector<double> upper(3);
  for (int axis = 0; axis < 3; ++axis) {
    counted[axis] = static_cast<double>(window.countedRadius[axis]);
    lower[axis] = std::max(static_cast<double>(task.bounds.start[axis] - task.box.start[axis]), -kFar);
    upper[axis] = std::min(static_cast<double>(task.bounds.End(axis) - 1 - task.box.start[axis]), kFar);
  }
  const double divisor = window.divisor.value_or(1);
  const PixelType scalar =
      window.arithmetic == PixelType::Int32 || window.isWhole ? PixelType::Float32 : window.arithmetic;
  Fields average;
  average.Add(scalar, {window.inputScale, divisor, gain}).Add(PixelType::Int32, {divisor});
  average.Add(PixelType::Int32, counted).Add(PixelType::Int32, lower).Add(PixelType::Int32, upper);
  launch.arguments.push_back(average.AsValue());
}

Launch FusedLaunch(const SeparableWindow& window, const Task& task, const Limits& limits) {
  const auto [x, y, z] = window.radius;
  const std::int64_t halo = std::max(x, y); // A tile's is as wide along both.
  const TileShapes& tiles = std::max(halo, z) <= kLargestNarrowRadius ? kNarrowWindowTiles : kWideWindowTiles;
  Launch launch = StartMarch("separable_fused", task, {window.arithmetic, window.isWhole}, limits, tiles,
                             {halo, halo, z}, window.border, 2);
  launch.Define("RADIUS_X", x);
  launch.Define("RADIUS_Y", y);
  AddAverage(launch, window, task);
  Fields weights;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> taps = window.radius[axis] > 0 ? window.weights[axis] : std::vector<double>{1};
    taps.resize(2 * window.radius[axis] + 1);
    weights.Add(window.arithmetic, taps);
  }
  launch.arguments.push_back(weights.AsValue());
  return launch;
}

} // namespace

Launch AxisLaunch(const SeparableWindow& window, const Task& task, const Limits& limits, double gain) {
  const auto axis = std::max_element(window.radius.begin(), window.radius.end()) - window.radius.begin();
  const auto stretchBytes = [&](const TileShape& shape) {
    const std::int64_t values = std::int64_t{shape.width} * shape.rows + kStagedTaps;
    return shape.threads / shape.width * (values + values / shape.rows) * Traits(window.arithmetic).bytes;
  };
  const TileShape tile =
      axis == 0 ? ChooseTile(kAlongXTiles, limits, stretchBytes) : ChooseTile(kAxisTiles, limits);
  Extent share = {tile.width, tile.threads / tile.width, 1};
  share[axis] *= tile.rows;

  Launch launch = StartLaunch(axis == 0 ? "separable_row" : "separable_axis", task,
                              {window.arithmetic, window.isWhole}, limits, tile.threads);
  launch.groups = CountGroups(task.box, share);
  launch.Define("GROUP_X", tile.width);
  launch.Define("RUN", tile.rows);
  launch.Define("STEP", axis == 0 ? kTapsAheadAlongX : kTapsAhead);
  launch.Define("SPAN", kStagedTaps);
  launch.Define("SHRINKS", window.border == Border::Shrink);
  AddAverage(launch, window, task, gain);
  Fields line;
  line.Add(PixelType::Int32, {static_cast<double>(window.radius[axis])});
  launch.arguments.push_back(
      (axis == 0 ? line : line.Add(PixelType::Int32, {static_cast<double>(axis)})).AsValue());
  const std::vector<double>& weights = window.weights[axis];
  launch.arguments.push_back(
      Fields().Add(window.arithmetic, weights.empty() ? std::vector<double>{1} : weights).AsTable());
  return launch;
}

bool IsFused(const SeparableWindow& window, PixelType output) {
  const auto [x, y, z] = window.radius;
  // The kernel sums x first, so it cannot repeat the roundings of z, y, x.
  const bool orderMatters = window.convertsBetweenAxes && output != window.arithmetic;
  return x * y + x * z + y * z > 0 && std::max({x, y, z}) <= kLargestFusedRadius && !orderMatters;
}

Launch MakeLaunch(const SeparableWindow& window, const Task& task, const Limits& limits) {
  return IsFused(window, task.ResultType()) ? FusedLaunch(window, task, limits)
                                            : AxisLaunch(window, task, limits);
}

} // namespace voxa::detail::opencl
