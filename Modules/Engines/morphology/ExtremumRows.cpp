// Highway compiles this file once for each instruction set.

#include <algorithm>
#include <array>
#include <limits>

#include "Engines/morphology/Picker.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/morphology/ExtremumRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

/// Takes four vectors through all the rows, in registers. Each starts at one of the places.
template <bool IsGreatest, typename Lanes, typename Pixel>
HWY_INLINE void FoldBlock(Lanes tag, bool keeps, const Pixel* const* rows, std::size_t taps,
                          const std::array<std::size_t, 4>& places, Pixel* out) {
  constexpr Pixel kNeutral =
      IsGreatest ? std::numeric_limits<Pixel>::lowest() : std::numeric_limits<Pixel>::max();
  const auto start = [&](std::size_t vector) HWY_ATTR {
    return keeps ? hn::LoadU(tag, out + places[vector]) : hn::Set(tag, kNeutral);
  };
  const auto pick = [&](auto soFar, const Pixel* row, std::size_t vector) HWY_ATTR {
    const auto values = hn::LoadU(tag, row + places[vector]);
    return IsGreatest ? hn::Max(values, soFar) : hn::Min(values, soFar);
  };
  auto a = start(0);
  auto b = start(1);
  auto c = start(2);
  auto d = start(3);
  for (std::size_t tap = 0; tap < taps; ++tap) {
    a = pick(a, rows[tap], 0);
    b = pick(b, rows[tap], 1);
    c = pick(c, rows[tap], 2);
    d = pick(d, rows[tap], 3);
  }
  hn::StoreU(a, tag, out + places[0]);
  hn::StoreU(b, tag, out + places[1]);
  hn::StoreU(c, tag, out + places[2]);
  hn::StoreU(d, tag, out + places[3]);
}

/// For at least one vector of pixels. Taking a pixel twice changes nothing, so the last vectors overlap.
template <bool IsGreatest, typename Lanes, typename Pixel>
HWY_INLINE void FoldIn(Lanes tag, bool keeps, const Pixel* const* rows, std::size_t taps, std::size_t count,
                       Pixel* out) {
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t done = 0;
  for (; done + 4 * lanes <= count; done += 4 * lanes) {
    FoldBlock<IsGreatest>(tag, keeps, rows, taps, {done, done + lanes, done + 2 * lanes, done + 3 * lanes},
                          out);
  }
  if (done < count) {
    const auto place = [&](std::size_t vector) { return std::min(done + vector * lanes, count - lanes); };
    FoldBlock<IsGreatest>(tag, keeps, rows, taps, {place(0), place(1), place(2), place(3)}, out);
  }
}

template <bool IsGreatest, typename Pixel>
void Fold(bool keeps, const std::byte* const* bytes, std::size_t taps, std::size_t count, std::byte* pixels) {
  const auto* const rows = reinterpret_cast<const Pixel* const*>(bytes);
  auto* const out = reinterpret_cast<Pixel*>(pixels);
  const hn::ScalableTag<Pixel> whole;
  const hn::CappedTag<Pixel, 16 / sizeof(Pixel)> narrow;
  if (count >= hn::Lanes(whole)) {
    FoldIn<IsGreatest>(whole, keeps, rows, taps, count, out);
  } else if (count >= hn::Lanes(narrow)) {
    FoldIn<IsGreatest>(narrow, keeps, rows, taps, count, out);
  } else {
    FoldIn<IsGreatest>(hn::CappedTag<Pixel, 1>(), keeps, rows, taps, count, out);
  }
}

void FoldAnyType(PixelType type, bool isGreatest, bool keeps, const std::byte* const* rows, std::size_t taps,
                 std::size_t count, std::byte* out) {
  VisitPixelType(type, [&](auto zero) {
    return isGreatest ? &Fold<true, decltype(zero)> : &Fold<false, decltype(zero)>;
  })(keeps, rows, taps, count, out);
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(ExtremumRows, FoldAnyType)
