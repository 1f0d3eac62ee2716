#pragma once

#include <algorithm>
#include <cmath>

#include "Engines/Holder.h"

namespace voxa::detail {

/// The middle value of a box, with the edge pixel repeated. The output has the input's type.
struct Rank {
  Extent radius{};
};

inline EngineFacts FactsOf(const Rank& rank) {
  const double pixels = WindowPixels(rank.radius);
  // The networks of the smallest windows fit in registers.
  const double stepsPerValue = pixels <= 27 ? 3 : std::min(1.5 * std::log2(pixels), 16.0);
  return EngineFacts({Window{rank.radius}}, 10 + pixels * stepsPerValue).InAnyAxisOrder();
}

namespace cpu {
void Run(const Rank& rank, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Rank& rank, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
