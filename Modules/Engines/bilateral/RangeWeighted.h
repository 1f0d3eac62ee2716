#pragma once

#include <array>
#include <vector>

#include "Engines/Holder.h"

namespace voxa::detail {

/// An average whose weights fall off with distance, and with the difference from the centre pixel. The edge
/// pixel repeats.
struct RangeWeighted {
  /// The table samples a Gaussian evenly, from its peak of 1 up to so many sigmas.
  static constexpr double kSigmas = 4;

  Extent radius{};
  std::array<std::vector<double>, 3> weights; ///< 2 * radius + 1 for each axis.
  /// A difference below `cutOff` takes the entry `floor(difference * IndexScale())`, with both the difference
  /// and the product in double, whatever the arithmetic. Any other pixel is left out.
  std::vector<double> table;
  double cutOff = 1;
  PixelType arithmetic = PixelType::Float64;

  double IndexScale() const { return static_cast<double>(table.size()) / cutOff; }
};

inline EngineFacts FactsOf(const RangeWeighted& window) {
  const double stepsOfTap = window.arithmetic == PixelType::Float32 ? 9 : 14;
  return {{Window{window.radius}}, stepsOfTap * WindowPixels(window.radius), window.arithmetic};
}

namespace cpu {
void Run(const RangeWeighted& window, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const RangeWeighted& window, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
