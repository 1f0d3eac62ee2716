#include "Engines/separable/SeparableWindow.h"

#include <algorithm>
#include <utility>

namespace voxa::detail {
namespace {

bool RunsWhole(const SeparableWindow& window, bool onDevice, PixelType output) {
  const auto [x, y, z] = window.radius;
  // On the CPU, the slices that a tile keeps of a larger window would not fit the cache.
  return window.radius == Extent{} ||
         (onDevice ? opencl::IsFused(window, output) : (2 * y + 1) * (2 * z + 1) <= 300 && x <= 64);
}

/// One for each axis along which the window extends, z first.
std::vector<EnginePart> PartsOf(const SeparableWindow& window, PixelType output) {
  const auto extends = [](std::int64_t radius) { return radius > 0; };
  const auto lastAxis =
      std::find_if(window.radius.begin(), window.radius.end(), extends) - window.radius.begin();
  std::vector<EnginePart> parts;
  double inputScale = window.inputScale;
  for (int axis = 2; axis >= 0; --axis) {
    if (window.radius[axis] == 0) {
      continue;
    }
    SeparableWindow line = window;
    line.radius = Along(axis, window.radius[axis]).radius;
    line.weights = {};
    line.weights[axis] = window.weights[axis];
    line.inputScale = std::exchange(inputScale, 1);
    line.divisor = axis == lastAxis ? window.divisor : std::nullopt;
    parts.push_back({line, axis == lastAxis || window.convertsBetweenAxes ? output : window.arithmetic});
  }
  return parts;
}

} // namespace

EngineFacts FactsOf(const SeparableWindow& window) {
  const auto [x, y, z] = window.radius;
  EngineFacts facts({Window{window.radius}},
                    (8 + 2 * static_cast<double>(x + y + z)) * Slowdown(window.arithmetic),
                    window.isWhole ? PixelType::Int32 : window.arithmetic);
  facts.ignoresAxisOrder = facts.arithmetic == PixelType::Int32;
  facts.canRound = true;
  facts.parts = [&window](bool onDevice, PixelType output) {
    return RunsWhole(window, onDevice, output) ? std::vector<EnginePart>() : PartsOf(window, output);
  };
  return facts;
}

} // namespace voxa::detail
