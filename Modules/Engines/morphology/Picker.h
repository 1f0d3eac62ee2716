#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "Backends/CPU/Rows.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::cpu {

/// Gives each of `count` pixels of `out` the greatest, or the least, of the rows' and of its own if it
/// `keeps` that. `out` is none of the rows.
using FoldFunction = void (*)(PixelType type, bool isGreatest, bool keeps, const std::byte* const* rows,
                              std::size_t taps, std::size_t count, std::byte* out);
const FoldFunction& ExtremumRows();

template <typename Pixel>
Pixel* PixelsAt(const Volume& volume, const Extent& index) {
  return reinterpret_cast<Pixel*>(volume.At(index));
}

/// What is common to the engines that take extremes of pixels of one type.
template <typename Pixel>
struct Picker {
  bool isGreatest;
  Pixel boundary;

  Pixel Neutral() const {
    return isGreatest ? std::numeric_limits<Pixel>::lowest() : std::numeric_limits<Pixel>::max();
  }
  Pixel Pick(Pixel a, Pixel b) const { return (isGreatest ? b > a : b < a) ? b : a; }

  /// Copies one row of the input, with the boundary wherever it lies outside.
  void Load(const Volume& input, const Box& wanted, Pixel* row) const {
    const Box inside = Intersect(wanted, input.box);
    Pixel* end = row;
    if (!inside.IsEmpty()) {
      end = std::fill_n(row, inside.start[0] - wanted.start[0], boundary);
      end = std::copy_n(PixelsAt<Pixel>(input, inside.start), inside.size[0], end);
    }
    std::fill(end, row + wanted.size[0], boundary);
  }

  /// The extreme of the rows and of `out`.
  void Fold(const Pixel* const* rows, std::size_t taps, std::int64_t count, Pixel* out,
            bool keeps = true) const {
    ExtremumRows()(*FindPixelType<Pixel>(), isGreatest, keeps,
                   reinterpret_cast<const std::byte* const*>(rows), taps, count,
                   reinterpret_cast<std::byte*>(out));
  }

  /// The extreme of the rows and of the neutral value.
  void Take(const Pixel* const* rows, std::size_t taps, std::int64_t count, Pixel* out) const {
    Fold(rows, taps, count, out, false);
  }

  /// From the extremes of the runs that reach `from` pixels each way, finds those of the runs that reach
  /// `to`. `taps` is scratch.
  void Lengthen(const Pixel* pixels, const Pixel* shorter, std::int64_t from, std::int64_t to,
                std::int64_t count, std::vector<const Pixel*>& taps, Pixel* longer) const {
    taps.assign(1, shorter);
    for (std::int64_t reach = from + 1; reach <= to; ++reach) {
      taps.push_back(pixels - reach);
      taps.push_back(pixels + reach);
    }
    Take(taps.data(), taps.size(), count, longer);
  }
};

} // namespace voxa::detail::cpu
