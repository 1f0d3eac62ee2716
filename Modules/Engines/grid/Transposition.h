#pragma once

#include "Engines/Holder.h"

namespace voxa::detail {

/// Puts the axes of an image in another order. It suits one whose rows are short, before or after.
struct Transposition {
  std::array<int, 3> axes; ///< The input's axis that each of the output's runs along. The first is not x.

  /// One that gives a box of this size long rows, if its own have at most `longestShortRow` pixels.
  static std::optional<Transposition> ForShortRows(const Extent& size, std::int64_t longestShortRow);

  Transposition Inverse() const;

  /// Values for the input's axes, in the order of the output's.
  template <typename Values>
  Values Reordered(const Values& values) const {
    Values reordered = values;
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
      reordered[axis] = values[axes[axis]];
    }
    return reordered;
  }
  Box Reordered(const Box& box) const { return {Reordered(box.start), Reordered(box.size)}; }
};

/// The order in which both back ends take a task's pixels: many along the longer of the two volumes' rows,
/// and all along the shorter.
struct TranspositionWalk {
  TranspositionWalk(const Transposition& transposition, const Task& task);

  // These run from the longer row's axis, through the shorter one's, to the third.
  Extent sizes{};
  Extent inStrides{};
  Extent outStrides{};
  std::int64_t inFirst; ///< Where the box begins in the input.
};

EngineFacts FactsOf(const Transposition& transposition);

namespace cpu {
void Run(const Transposition& transposition, const Task& task, const Threads& threads);

/// Does a task of one input by way of transposed copies, which `run` is given as a task of their own. The
/// input is read within `radius` of the box.
void RunTransposed(const Transposition& transposition, const Task& task, const Extent& radius,
                   const Threads& threads, const std::function<void(const Task&)>& run);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Transposition& transposition, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
