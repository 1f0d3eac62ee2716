#pragma once

#include <array>
#include <complex>
#include <optional>
#include <vector>

#include "Engines/Holder.h"

/// The engines that run along whole lines, both ways.
namespace voxa::detail {

/// A symmetric or antisymmetric recursive filter along whole lines, whose ends extend to infinity.
///
/// Each of two complex one-pole sections runs both ways along the line, on the differences between
/// neighbours: `state = pole * state + (pixel - previous pixel)`. The output is `gain * (flatResponse * pixel
/// + Re(sum of weight * state), forwards + sign * the same, backwards)`. Unlike a fourth-order recurrence
/// this is accurate in Float32, and leaves a flat region exactly flat.
struct Recursion {
  /// Each input is multiplied by this first, so that no state overflows. `gain` undoes it.
  static constexpr double kInputScale = 1.0 / 64;

  int axis = 0;
  std::array<std::complex<double>, 2> poles;
  std::array<std::complex<double>, 2> weights;
  double flatResponse = 1;
  double sign = 1;
  double gain = 1;
  PixelType arithmetic = PixelType::Float64;
  /// If given, a pixel that is not finite makes the outputs within this distance NaN, and its differences
  /// count as 0. Otherwise it spoils its whole line.
  std::optional<std::int64_t> nanReach;
};

inline EngineFacts FactsOf(const Recursion& recursion) {
  return EngineFacts({Along(recursion.axis, kWholeLine)}, 36 * Slowdown(recursion.arithmetic),
                     recursion.arithmetic)
      .InPlace()
      .AbleToRound();
}

/// Turns whole lines into the coefficients of the B-spline through them, with mirrored ends. A spline of
/// order 4 or 5 has two poles, and takes a pass for each.
struct SplinePrefilter {
  int axis = 0;
  double pole = 0;
  double inputScale = 1; ///< A power of two, so that no coefficient overflows.
  PixelType arithmetic = PixelType::Float64;
  /// A pixel that is not finite spoils its own coefficient alone: each recursion starts again after it, as if
  /// the line were flat up to there.
  bool confinesNaN = false;

  /// The first state of the forward recursion: the first pixel, plus the last times `last`, plus those from
  /// the second on times `following`, all over `divisor`.
  struct Start {
    double last = 0;
    std::vector<double> following;
    double divisor = 1;
  };
  Start StartOf(std::int64_t length) const;

  double Gain() const { return (1 - pole) * (1 - 1 / pole) * inputScale; }
};

inline EngineFacts FactsOf(const SplinePrefilter& filter) {
  return EngineFacts({Along(filter.axis, kWholeLine)}, 20 * Slowdown(filter.arithmetic), filter.arithmetic)
      .InPlace();
}

namespace cpu {
void Run(const Recursion& recursion, const Task& task, const Threads& threads);
void Run(const SplinePrefilter& filter, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Recursion& recursion, const Task& task, const Limits& limits);
Launch MakeLaunch(const SplinePrefilter& filter, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
