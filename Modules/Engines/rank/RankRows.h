#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

namespace voxa::detail::cpu {

/// Leaves the lesser of two wires' values on the first, and the greater on the second.
struct Exchange {
  std::uint16_t low;
  std::uint16_t high;
};

/// The wires of two windows that overlap: their shared pixels, and then each one's own.
struct MedianWires {
  int shared = 0;
  int own = 0;

  constexpr int Count() const { return shared + 2 * own; }

  /// The median is the least, over these counts of own values, of the greater of the last own and shared
  /// value.
  constexpr int Middle() const { return (shared + own) / 2; }
  constexpr int FewestOwn() const { return std::max(0, Middle() + 1 - shared); }
  constexpr int MostOwn() const { return std::min(own, Middle() + 1); }

  /// The wires of those two values, for the first or the second window. They are the same where one group
  /// gives none.
  constexpr std::array<int, 2> Last(int window, int taken) const {
    const int lastOwn = shared + window * own + taken - 1;
    return {taken > 0 ? lastOwn : Middle(), taken <= Middle() ? Middle() - taken : lastOwn};
  }

  /// Those that sort each of the three groups, by Batcher's merge exchange.
  template <typename Visit>
  constexpr void ForEachExchange(const Visit& visit) const {
    for (int group = 0, first = 0, count = shared; group < 3; ++group, first += count, count = own) {
      int top = 1;
      while (2 * top < count) {
        top *= 2;
      }
      for (int bit = top; bit > 0; bit /= 2) {
        for (int span = 2 * top; span > bit; span /= 2) {
          const bool isFirstRound = span == 2 * top;
          const int distance = isFirstRound ? bit : span - bit;
          for (int wire = 0; wire + distance < count; ++wire) {
            if (((wire & bit) == 0) == isFirstRound) {
              visit(Exchange{static_cast<std::uint16_t>(first + wire),
                             static_cast<std::uint16_t>(first + wire + distance)});
            }
          }
        }
      }
    }
  }
};

/// Finds the medians of the two windows.
struct MedianNetwork : MedianWires {
  /// The values that go through it side by side. Its rows and scratch are touched in whole batches.
  static constexpr std::size_t kBatchBytes = 128;

  std::vector<Exchange> exchanges; ///< Those that the medians depend on.
};

template <typename Work>
using SelectFunction = void (*)(const MedianNetwork& network, const Work* const* wires, std::size_t count,
                                Work* scratch, const std::array<Work*, 2>& medians);

using SelectFunctions =
    std::tuple<SelectFunction<std::uint8_t>, SelectFunction<std::int16_t>, SelectFunction<std::uint16_t>,
               SelectFunction<float>, SelectFunction<double>>;

/// As compiled for the instruction set at hand.
const SelectFunctions& RankRows();

} // namespace voxa::detail::cpu
