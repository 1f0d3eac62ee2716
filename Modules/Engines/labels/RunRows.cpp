// Highway compiles this file once for each instruction set.

#include "Engines/labels/RunRows.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/labels/RunRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

using Word = std::uint64_t;

template <Bits Which, typename Pixel>
HWY_INLINE bool IsSet(const Pixel* pixel) {
  return Which == Bits::NotZero ? *pixel != 0 : Which == Bits::AboveOne ? *pixel > 1 : *pixel != pixel[-1];
}

template <Bits Which, typename Pixel>
void PackAs(const Pixel* pixels, std::int64_t count, Word* words) {
  constexpr std::int64_t kSkipped = Which == Bits::Changed ? 1 : 0; // The first pixel has none before it.
  for (std::int64_t first = 0; first < count; first += kWordPixels) {
    std::array<std::uint8_t, kWordPixels> flags; // NOLINT(*-member-init)
    if (first >= kSkipped && first + kWordPixels <= count) {
      for (std::int64_t i = 0; i < kWordPixels; ++i) {
        flags[i] = IsSet<Which>(pixels + first + i) ? 1 : 0;
      }
    } else {
      flags = {1};
      const std::int64_t end = std::min(kWordPixels, count - first);
      for (std::int64_t i = first == 0 ? kSkipped : 0; i < end; ++i) {
        flags[i] = IsSet<Which>(pixels + first + i) ? 1 : 0;
      }
    }
    *words++ = WordOf(flags.data());
  }
}

template <typename Pixel>
void PackOf(Bits which, const std::byte* pixels, std::int64_t count, Word* words) {
  (which == Bits::NotZero
       ? PackAs<Bits::NotZero, Pixel>
       : PackAs<Bits::Changed, Pixel>)(reinterpret_cast<const Pixel*>(pixels), count, words);
}

/// Equality does not depend on the sign.
template <typename Visitor>
auto VisitComparedType(PixelType type, const Visitor& visitor) {
  if (!Traits(type).isInteger) {
    return type == PixelType::Float32 ? visitor(float{}) : visitor(double{});
  }
  const std::size_t bytes = Traits(type).bytes;
  return bytes == 1   ? visitor(std::uint8_t{})
         : bytes == 2 ? visitor(std::uint16_t{})
                      : visitor(std::uint32_t{});
}

void Pack(Bits which, const std::byte* pixels, PixelType type, std::int64_t count, Word* words) {
  if (which == Bits::AboveOne) {
    return PackAs<Bits::AboveOne>(reinterpret_cast<const std::uint8_t*>(pixels), count, words);
  }
  VisitComparedType(type, [](auto zero) { return &PackOf<decltype(zero)>; })(which, pixels, count, words);
}

std::uint32_t Number(RunWord* words, std::int64_t count, std::uint32_t first) {
  for (std::int64_t word = 0; word < count; ++word) {
    words[word].before = first;
    first += hwy::PopCount(words[word].starts);
  }
  return first;
}

/// Each takes the parent of the other in turn, and stops where their paths meet. A parent is never after its
/// child.
HWY_INLINE void Unite(std::uint32_t a, std::uint32_t b, std::uint32_t* parents) {
  for (std::uint32_t ofA = parents[a], ofB = parents[b]; ofA != ofB; ofA = parents[a]) {
    if (ofA < ofB) {
      std::swap(a, b);
      std::swap(ofA, ofB);
    }
    parents[a] = ofB;
    if (a == ofA) {
      return;
    }
    a = ofA;
  }
}

/// Joins the run at each of these pixels with the one that is `shift` pixels before it in the other row.
template <typename Pixel>
HWY_INLINE void JoinAt(Word pixels, RunRow row, RunRow other, std::int64_t word, int shift,
                       std::uint32_t* parents) {
  const RunWord own = row.words[word];
  const RunWord theirs = other.words[word];
  for (; pixels != 0; pixels &= pixels - 1) {
    const Word upTo = pixels ^ (pixels - 1);
    const auto x = word * kWordPixels + static_cast<std::int64_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(pixels));
    if (row.pixels == nullptr || reinterpret_cast<const Pixel*>(row.pixels)[x] ==
                                     reinterpret_cast<const Pixel*>(other.pixels)[x - shift]) {
      Unite(own.before + hwy::PopCount(own.starts & upTo) - 1,
            theirs.before + hwy::PopCount(theirs.starts & upTo >> shift) - 1, parents);
    }
  }
}

/// Where a run of `row` starts just after one of `other` has ended.
HWY_INLINE Word CornersOf(RunRow row, RunRow other, std::int64_t word) {
  const RunWord& theirs = other.words[word];
  const Word before = theirs.inside << 1 | (word > 0 ? other.words[word - 1].inside >> 63 : 0);
  return row.words[word].starts & before & (~theirs.inside | theirs.starts);
}

template <typename Pixel>
void JoinAs(RunRow row, RunRow other, std::int64_t words, bool areDiagonal, std::uint32_t* parents) {
  for (std::int64_t word = 0; word < words; ++word) {
    const RunWord& a = row.words[word];
    const RunWord& b = other.words[word];
    JoinAt<Pixel>(a.inside & b.inside & (a.starts | b.starts), row, other, word, 0, parents);
    if (areDiagonal) {
      JoinAt<Pixel>(CornersOf(row, other, word), row, other, word, 1, parents);
      JoinAt<Pixel>(CornersOf(other, row, word), other, row, word, 1, parents);
    }
  }
}

void Join(RunRow row, RunRow other, PixelType type, std::int64_t words, bool areDiagonal,
          std::uint32_t* parents) {
  VisitComparedType(type, [](auto zero) { return &JoinAs<decltype(zero)>; })(row, other, words, areDiagonal,
                                                                             parents);
}

void Paint(const RunWord* words, std::int64_t count, const std::uint32_t* values, std::uint32_t* row) {
  constexpr std::size_t kFewRuns = 3;
  const Tag<std::uint32_t> d;
  for (const RunWord* word = words; word < words + count; ++word, row += kWordPixels) {
    const Word inside = word->inside;
    const Word starts = word->starts;
    const std::uint32_t* value = values + word->before; // Of the next run to start.
    if (hwy::PopCount(starts) > kFewRuns) {
      // Each pixel's value is written, and the gaps between the runs are cleared below.
      for (std::int64_t i = 0; i < kWordPixels; ++i) {
        value += starts >> i & 1;
        row[i] = value[-1];
      }
    } else {
      std::fill_n(row, kWordPixels, value[-1]);
      for (Word left = starts; left != 0; left &= left - 1) {
        const auto filled = hn::Set(d, *value++);
        for (std::size_t i = hwy::Num0BitsBelowLS1Bit_Nonzero64(left); i < kWordPixels; i += hn::Lanes(d)) {
          hn::StoreU(filled, d, row + i);
        }
      }
    }
    for (std::size_t i = 0; i < kWordPixels && ~inside != 0; i += hn::Lanes(d)) {
      const auto bits = hn::Set(d, static_cast<std::uint32_t>(inside >> i));
      const auto isInside = hn::TestBit(bits, hn::Shl(hn::Set(d, 1), hn::Iota(d, 0)));
      hn::StoreU(hn::IfThenElseZero(isInside, hn::LoadU(d, row + i)), d, row + i);
    }
  }
}

template <bool FindsSums>
void Measure(const double* values, std::int64_t count, RunSums& sums) {
  const hn::CappedTag<double, RunSums::kLanes> d;
  const auto shift = hn::Set(d, sums.shift);
  const auto scale = hn::Set(d, sums.scale);
  auto least = hn::LoadU(d, sums.least.data());
  auto greatest = hn::LoadU(d, sums.greatest.data());
  auto sum = hn::LoadU(d, sums.sum.data());
  auto squares = hn::LoadU(d, sums.squares.data());
  std::size_t known = 0;
  const auto add = [&](auto value, auto isKnown) HWY_ATTR {
    known += hn::CountTrue(d, isKnown);
    least = hn::Min(least, hn::IfThenElse(isKnown, value, hn::Set(d, HUGE_VAL)));
    greatest = hn::Max(greatest, hn::IfThenElse(isKnown, value, hn::Set(d, -HUGE_VAL)));
    if constexpr (FindsSums) {
      const auto distance = hn::IfThenElseZero(isKnown, hn::Mul(hn::Sub(value, shift), scale));
      sum = hn::Add(sum, distance);
      squares = hn::MulAdd(distance, distance, squares);
    }
  };
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  for (; count > lanes; count -= lanes, values += lanes) {
    const auto value = hn::LoadU(d, values);
    add(value, hn::Eq(value, value));
  }
  const auto value = hn::LoadU(d, values);
  add(value, hn::And(hn::FirstN(d, count), hn::Eq(value, value)));
  sums.known += static_cast<std::int64_t>(known);
  hn::StoreU(least, d, sums.least.data());
  hn::StoreU(greatest, d, sums.greatest.data());
  if constexpr (FindsSums) {
    hn::StoreU(sum, d, sums.sum.data());
    hn::StoreU(squares, d, sums.squares.data());
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(RunRows, Pack, Number, Join, Paint, Measure<false>, Measure<true>)
