#pragma once

#include "Engines/Holder.h"

namespace voxa::detail {

/// Reduces each whole line along z to one pixel, so the output has one slice. A NaN in a line is its result,
/// or for ArgMax its greatest value, as in NumPy.
struct Fold {
  /// fold.cl has the same list.
  enum class Kind { Mean, Sum, Minimum, Maximum, Deviation, ArgMax };

  Kind kind;
  std::int64_t length;  ///< Of a line. It decides only the cost.
  PixelType arithmetic; ///< It is real.
};

inline EngineFacts FactsOf(const Fold& fold) {
  const Mapped lines{[](Box box, const Box& input) {
    box.start[2] = input.start[2];
    box.size[2] = input.size[2];
    return box;
  }};
  EngineFacts facts({lines}, 6 * static_cast<double>(fold.length), fold.arithmetic);
  facts.bounds = [](Box input) {
    input.size[2] = 1;
    return input;
  };
  return facts;
}

namespace cpu {
void Run(const Fold& fold, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Fold& fold, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
