#pragma once

#include <cstddef>
#include <cstdint>

namespace voxa::detail::cpu {

/// The vector code for masks that have a bit for each pixel, the first pixel's the lowest of a word.
struct MaskFunctions {
  /// Between `count` words and a flag of 0 or 1 for each of their bits.
  void (*pack)(const std::uint8_t* flags, std::size_t count, std::uint64_t* words);
  void (*unpack)(const std::uint64_t* words, std::size_t count, std::uint8_t* flags);

  /// Unites the rows with `soFar`, widened by a pixel each way. That has a word before and after it, and is
  /// not `out`.
  void (*widenAndAdd)(const std::uint64_t* soFar, const std::uint64_t* const* rows, std::size_t taps,
                      std::size_t count, std::uint64_t* out);
};

/// As compiled for the instruction set at hand.
const MaskFunctions& MaskRows();

} // namespace voxa::detail::cpu
