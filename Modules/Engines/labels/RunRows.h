#pragma once

#include <array>
#include <cstdint>

#include "voxa/detail/PixelType.h"

/// The vector code that finds runs of pixels, and works through them. A word has a bit for each of 64 pixels
/// of a row.
namespace voxa::detail::cpu {

inline constexpr std::int64_t kWordPixels = 64;

/// A word of a row's runs. They are numbered through the whole image.
struct RunWord {
  std::uint64_t inside;
  std::uint64_t starts;
  std::uint32_t before; ///< The runs that start before this word.
};

/// A row of runs, with the pixels that must be equal for two runs to join; null if any may.
struct RunRow {
  const RunWord* words;
  const std::byte* pixels;
};

enum class Bits {
  NotZero,
  AboveOne,
  Changed ///< The pixel is the first, or differs from the one before.
};

/// What is known of some values, in lanes that have not been merged yet.
struct RunSums {
  static constexpr std::size_t kLanes = 8;
  using Lanes = std::array<double, kLanes>;

  Lanes least;
  Lanes greatest;
  Lanes sum;
  Lanes squares;
  std::int64_t known; ///< The values that are not NaN.
  double shift;
  double scale;
};

struct RunFunctions {
  /// The bits past the last pixel are 0.
  void (*pack)(Bits which, const std::byte* pixels, PixelType type, std::int64_t count, std::uint64_t* words);

  /// Sets each word's `before`, from `first` on, and gives the number after the last run.
  std::uint32_t (*number)(RunWord* words, std::int64_t count, std::uint32_t first);

  /// Joins the runs of two rows where they touch, also at corners if they `areDiagonal`.
  void (*join)(RunRow row, RunRow other, PixelType type, std::int64_t words, bool areDiagonal,
               std::uint32_t* parents);

  /// Gives each pixel its run's value, or else 0. It touches the row as RowFunctions do, after whole words,
  /// and may read the value before the first.
  void (*paint)(const RunWord* words, std::int64_t count, const std::uint32_t* values, std::uint32_t* row);

  /// Each adds values that have RowBuffer's room. The first finds only the extremes. The second also sums
  /// (value - shift) * scale, which is finite for all but NaN.
  void (*bound)(const double* values, std::int64_t count, RunSums& sums);
  void (*measure)(const double* values, std::int64_t count, RunSums& sums);
};

/// As compiled for the instruction set at hand.
const RunFunctions& RunRows();

} // namespace voxa::detail::cpu
