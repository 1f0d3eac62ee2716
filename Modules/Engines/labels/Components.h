#pragma once

#include "Engines/Holder.h"

namespace voxa::detail {

/// Finds the connected parts of the pixels that are not 0. Both back ends join runs along x in a forest,
/// whose root is always the part's first run. So the numbering follows from the image alone.
///
/// Unless it `isMarked`, the output numbers the parts from 1, by their first pixels, and the node has their
/// count.
struct ConnectedParts {
  static constexpr std::int64_t kMostPixels = 0xffffffff;

  bool isFull = false; ///< Pixels that share an edge or a corner are neighbours too.
  std::array<bool, 3> links = {true, true, true}; ///< Whether parts reach along each axis.
  bool isPerLabel = false;                        ///< Only pixels of one value are joined.

  /// The output is then 1 in the parts that have a marked pixel, and else 0. The input is of UInt8, and marks
  /// pixels with a value above 1. So do the next two.
  bool isMarked = false;
  std::array<bool, 3> marksEnds{}; ///< The first and the last pixels along these axes.
  std::vector<Extent> seeds{};     // NOLINT(readability-redundant-member-init)

  /// The steps along y and z to the earlier rows that touch a row.
  std::vector<std::array<int, 2>> EarlierRows() const {
    std::vector<std::array<int, 2>> rows;
    for (const auto& [y, z] : {std::array{-1, 0}, {0, -1}, {-1, -1}, {1, -1}}) {
      if ((y == 0 || links[1]) && (z == 0 || links[2]) && (y == 0 || z == 0 || isFull)) {
        rows.push_back({y, z});
      }
    }
    return rows;
  }
};

inline EngineFacts FactsOf(const ConnectedParts& /*parts*/) {
  return {{Window{{kWholeLine, kWholeLine, kWholeLine}}}, 30, PixelType::Int32};
}

namespace cpu {
void Run(const ConnectedParts& parts, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const ConnectedParts& parts, const Task& task, const Limits& limits);
} // namespace opencl

} // namespace voxa::detail
