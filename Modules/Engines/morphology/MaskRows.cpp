// Highway compiles this file once for each instruction set.

#include "Engines/morphology/MaskRows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/morphology/MaskRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

constexpr std::size_t kWordBits = 64;

void Pack(const std::uint8_t* flags, std::size_t count, std::uint64_t* words) {
  for (std::size_t i = 0; i < count; ++i, flags += kWordBits) {
    words[i] = WordOf(flags);
  }
}

void Unpack(const std::uint64_t* words, std::size_t count, std::uint8_t* flags) {
  const Tag<std::uint8_t> d;
  for (std::size_t bit = 0; bit < count * kWordBits; bit += hn::Lanes(d)) {
    const std::uint64_t bits = words[bit / kWordBits] >> bit % kWordBits;
    const auto isSet = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
    hn::StoreU(hn::IfThenElseZero(isSet, hn::Set(d, 1)), d, flags + bit);
  }
}

/// Takes as many vectors from `first` on as it is given, through all the rows.
template <typename Lanes, typename... Vectors>
HWY_INLINE void WidenAndAddAt(Lanes d, const std::uint64_t* soFar, const std::uint64_t* const* rows,
                              std::size_t taps, std::size_t first, std::uint64_t* out, Vectors... unions) {
  const auto widened = [&](const std::uint64_t* words) HWY_ATTR {
    const auto own = hn::LoadU(d, words);
    const auto carried =
        hn::Or(hn::ShiftRight<63>(hn::LoadU(d, words - 1)), hn::ShiftLeft<63>(hn::LoadU(d, words + 1)));
    return hn::Or(hn::Or(own, carried), hn::Or(hn::ShiftLeft<1>(own), hn::ShiftRight<1>(own)));
  };
  soFar += first;
  ((unions = widened(soFar), soFar += hn::Lanes(d)), ...);
  for (std::size_t tap = 0; tap < taps; ++tap) {
    const std::uint64_t* words = rows[tap] + first;
    ((unions = hn::Or(unions, hn::LoadU(d, words)), words += hn::Lanes(d)), ...);
  }
  ((hn::StoreU(unions, d, out + first), first += hn::Lanes(d)), ...);
}

void WidenAndAdd(const std::uint64_t* soFar, const std::uint64_t* const* rows, std::size_t taps,
                 std::size_t count, std::uint64_t* out) {
  const Tag<std::uint64_t> d;
  const auto zero = hn::Zero(d);
  const std::size_t block = 8 * hn::Lanes(d);
  if (count < block) {
    const hn::CappedTag<std::uint64_t, 1> one;
    for (std::size_t i = 0; i < count; ++i) {
      WidenAndAddAt(one, soFar, rows, taps, i, out, hn::Zero(one));
    }
    return;
  }
  for (std::size_t i = 0; i < count; i += block) { // The last block overlaps the one before.
    WidenAndAddAt(d, soFar, rows, taps, std::min(i, count - block), out, zero, zero, zero, zero, zero, zero,
                  zero, zero);
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(MaskRows, Pack, Unpack, WidenAndAdd)
