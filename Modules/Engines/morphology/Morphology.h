#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "Engines/Holder.h"

/// The engines of morphology. Each keeps its input's type.
namespace voxa::detail {

/// The greatest or the least of the pixels at some offsets, and of the same pixel of any second input. It is
/// never beyond the type's finite range on the other side. The output may reach beyond the input.
struct Extremum {
  bool isGreatest = true;
  double boundary = 0; ///< Stands for each pixel outside the first input.
  std::vector<Extent> offsets;

  Extent Reach() const {
    Extent reach{};
    for (const Extent& offset : offsets) {
      for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = std::max(reach[axis], std::abs(offset[axis]));
      }
    }
    return reach;
  }
};

inline EngineFacts FactsOf(const Extremum& extremum) {
  return EngineFacts({Window{extremum.Reach()}}, 4 + static_cast<double>(extremum.offsets.size()))
      .InAnyAxisOrder();
}

/// The same over a line, at a cost that hardly depends on its length.
struct LineExtremum {
  static constexpr std::int64_t kLargestRadiusAlongX = 256;

  bool isGreatest = true;
  double boundary = 0;
  int axis = 0;
  std::int64_t radius = 0;
};

inline EngineFacts FactsOf(const LineExtremum& line) {
  return EngineFacts({Along(line.axis, line.radius)}, 22).InAnyAxisOrder();
}

/// Chooses each pixel's label from the first input, which it keeps the type of, and from a second one.
struct Relabel {
  enum class Kind {
    /// `foreground` where a second input of UInt8 is set. Elsewhere the first input, with `background` for
    /// `foreground`.
    OneLabel,
    /// `background` for a pixel that is not 0, unless a second input of UInt8 is set.
    KeepMasked,
    /// Has no second input. Makes 0 and NaN the type's lowest value, and keeps the order of all others:
    /// negative integers rise by 1.
    LowerZero,
    /// A pixel that is 0 takes that of the second input, with LowerZero undone.
    FillZero
  };

  Kind kind = Kind::OneLabel;
  double foreground = 0;
  double background = 0;
};

inline EngineFacts FactsOf(const Relabel& /*labels*/) {
  return EngineFacts({}, 4).InAnyAxisOrder();
}

namespace cpu {
void Run(const Extremum& extremum, const Task& task, const Threads& threads);
void Run(const LineExtremum& line, const Task& task, const Threads& threads);
void Run(const Relabel& labels, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Extremum& extremum, const Task& task, const Limits& limits);
Launch MakeLaunch(const LineExtremum& line, const Task& task, const Limits& limits);
Launch MakeLaunch(const Relabel& labels, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
