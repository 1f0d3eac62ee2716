#pragma once

#include <limits>

#include "Rows.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::cpu {

/// What is common to the engines that take extremes of pixels of one type.
template <typename Pixel>
struct Picker {
  bool isGreatest;
  Pixel boundary;

  Pixel Neutral() const {
    return isGreatest ? std::numeric_limits<Pixel>::lowest() : std::numeric_limits<Pixel>::max();
  }
  Pixel Pick(Pixel a, Pixel b) const { return (isGreatest ? b > a : b < a) ? b : a; }

  void Fold(const Pixel* const* rows, std::size_t taps, std::int64_t count, Pixel* out) const {
    CurrentRowLibrary().fold(*FindPixelType<Pixel>(), isGreatest,
                             reinterpret_cast<const std::byte* const*>(rows), taps, count,
                             reinterpret_cast<std::byte*>(out));
  }
};

template <typename Pixel>
Pixel* PixelsAt(const Volume& volume, const Extent& index) {
  return reinterpret_cast<Pixel*>(volume.At(index));
}

} // namespace voxa::detail::cpu
