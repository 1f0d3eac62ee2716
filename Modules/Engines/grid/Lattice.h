#pragma once

#include "Engines/Holder.h"

/// The engines whose output pixels lie on whole indices of the input, so that nothing is interpolated.
namespace voxa::detail {

/// Copies pixels, which keep their type. It crops, pads, flips, permutes and thins out.
struct Rearrangement {
  Box bounds;                          ///< The whole output.
  std::array<int, 3> axes = {0, 1, 2}; ///< The input's axis that each of the output's runs along.
  Extent steps = {1, 1, 1};            ///< Along that axis, for each of the output's.
  Extent offsets{};                    ///< Likewise, where the output's index 0 lies.
  double fill = 0;                     ///< The value outside the input.

  Extent SourceOf(const Extent& pixel) const;
};

/// Each output pixel is the mean of the bin that begins at its index times the factors. The sum is in
/// Float64, x fastest. Halves of an integer output round up.
struct BinMean {
  Box bounds; ///< The whole output.
  Extent factors;

  Box BinsOf(const Box& box) const;
};

EngineFacts FactsOf(const Rearrangement& rearrangement);
EngineFacts FactsOf(const BinMean& mean);

namespace cpu {
void Run(const Rearrangement& rearrangement, const Task& task, const Threads& threads);
void Run(const BinMean& mean, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Rearrangement& rearrangement, const Task& task, const Limits& limits);
Launch MakeLaunch(const BinMean& mean, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
