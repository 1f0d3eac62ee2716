#pragma once

#include "Engines/Holder.h"
#include "voxa/detail/Measures.h"

namespace voxa::detail {

/// Maps each value through a straight line that depends on its bin. It computes in Float64.
struct Remap {
  /// `to + (value - from) * slope`.
  struct Line {
    double from;
    double to;
    double slope;
  };

  Intervals bins;
  std::vector<Line> lines; ///< One for each bin.
};

inline EngineFacts FactsOf(const Remap& /*remap*/) {
  return EngineFacts({}, 40, PixelType::Float64).InPlace().InAnyAxisOrder();
}

namespace cpu {
void Run(const Remap& remap, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Remap& remap, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
