#pragma once

#include <hwy/base.h>

#include "Backends/CPU/Runs.h"
#include "Engines/labels/RunRows.h"

namespace voxa::detail::cpu {

/// Calls `visit(begin, end)` for each run of one label among so many pixels, which are at most kRunPixels.
/// With `breaks`, a run also ends with each word.
template <typename Visit>
void ForEachLabelRun(const RunFunctions& rows, const std::byte* pixels, PixelType type, std::int64_t count,
                     bool breaks, const Visit& visit) {
  std::array<std::uint64_t, kRunPixels / kWordPixels> words; // NOLINT(*-member-init)
  rows.pack(Bits::Changed, pixels, type, count, words.data());
  std::int64_t begin = 0;
  for (std::int64_t word = 0; word * kWordPixels < count; ++word) {
    for (std::uint64_t starts = word == 0 ? words[0] - 1 : words[word] | (breaks ? 1 : 0); starts != 0;
         starts &= starts - 1) {
      const std::int64_t end =
          word * kWordPixels + static_cast<std::int64_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(starts));
      visit(std::exchange(begin, end), end);
    }
  }
  visit(begin, count);
}

} // namespace voxa::detail::cpu
