// Highway compiles this file once for each instruction set.

#include <algorithm>
#include <limits>

#include "Engines/morphology/Picker.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/morphology/ExtremumRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

/// Takes a few vectors from `first` on through all the rows, in registers.
template <bool IsGreatest, std::size_t Vectors, typename Lanes, typename Pixel>
HWY_INLINE void FoldBlock(Lanes tag, bool keeps, const Pixel* const* rows, std::size_t taps,
                          std::size_t first, Pixel* out) {
  constexpr Pixel kNeutral =
      IsGreatest ? std::numeric_limits<Pixel>::lowest() : std::numeric_limits<Pixel>::max();
  const auto place = [&](std::size_t vector) HWY_ATTR { return first + vector % Vectors * hn::Lanes(tag); };
  const auto start = [&](std::size_t vector) HWY_ATTR {
    return keeps ? hn::LoadU(tag, out + place(vector)) : hn::Set(tag, kNeutral);
  };
  const auto pick = [&](auto soFar, const Pixel* row, std::size_t vector) HWY_ATTR {
    const auto values = hn::LoadU(tag, row + place(vector));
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
  hn::StoreU(a, tag, out + place(0));
  if constexpr (Vectors > 1) {
    hn::StoreU(b, tag, out + place(1));
    hn::StoreU(c, tag, out + place(2));
    hn::StoreU(d, tag, out + place(3));
  }
}

/// Taking a pixel twice changes nothing, so the last block overlaps the one before.
template <bool IsGreatest, typename Pixel>
void Fold(bool keeps, const std::byte* const* bytes, std::size_t taps, std::size_t count, std::byte* pixels) {
  const auto* const rows = reinterpret_cast<const Pixel* const*>(bytes);
  auto* const out = reinterpret_cast<Pixel*>(pixels);
  const hn::ScalableTag<Pixel> whole;
  const std::size_t lanes = hn::Lanes(whole);
  std::size_t done = 0;
  for (; done + 4 * lanes <= count; done += 4 * lanes) {
    FoldBlock<IsGreatest, 4>(whole, keeps, rows, taps, done, out);
  }
  for (; done < count && count >= lanes; done += lanes) {
    FoldBlock<IsGreatest, 1>(whole, keeps, rows, taps, std::min(done, count - lanes), out);
  }
  const hn::CappedTag<Pixel, 16 / sizeof(Pixel)> narrow;
  for (; done < count && count >= hn::Lanes(narrow); done += hn::Lanes(narrow)) {
    FoldBlock<IsGreatest, 1>(narrow, keeps, rows, taps, std::min(done, count - hn::Lanes(narrow)), out);
  }
  for (; done < count; ++done) {
    FoldBlock<IsGreatest, 1>(hn::CappedTag<Pixel, 1>(), keeps, rows, taps, done, out);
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
