// Highway compiles this file once for each instruction set.

#include "NonlinearRows.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "NonlinearRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

template <typename Work>
void Select(const MedianNetwork& network, const Work* const* wires, std::size_t count,
            Work* HWY_RESTRICT scratch, const std::array<Work*, 2>& medians) {
  const Tag<Work> d;
  constexpr std::size_t kBatch = MedianNetwork::kBatchBytes / sizeof(Work);
  const std::size_t lanes = hn::Lanes(d);
  const int middle = network.Middle();
  for (std::size_t first = 0; first < count; first += kBatch) {
    for (int wire = 0; wire < network.Wires(); ++wire) {
      for (std::size_t i = 0; i < kBatch; i += lanes) {
        hn::Store(hn::LoadU(d, wires[wire] + first + i), d, scratch + wire * kBatch + i);
      }
    }
    for (const auto& [low, high] : network.exchanges) {
      Work* lesser = scratch + low * kBatch;
      Work* greater = scratch + high * kBatch;
      for (std::size_t i = 0; i < kBatch; i += lanes) {
        const auto a = hn::Load(d, lesser + i);
        const auto b = hn::Load(d, greater + i);
        hn::Store(hn::Min(a, b), d, lesser + i);
        hn::Store(hn::Max(a, b), d, greater + i);
      }
    }
    for (const int side : {0, 1}) {
      const int own = network.shared + side * network.own;
      for (std::size_t i = 0; i < kBatch; i += lanes) {
        auto median = hn::Set(d, std::numeric_limits<Work>::infinity());
        for (int taken = network.FewestOwn(); taken <= network.MostOwn(); ++taken) {
          const int lastShared = taken <= middle ? middle - taken : own + taken - 1;
          const int lastOwn = taken > 0 ? own + taken - 1 : lastShared;
          median = hn::Min(median, hn::Max(hn::Load(d, scratch + lastShared * kBatch + i),
                                           hn::Load(d, scratch + lastOwn * kBatch + i)));
        }
        hn::StoreU(median, d, medians[side] + first + i);
      }
    }
  }
}

void Average(const RangeWeighted& window, const double* table, const double* const* lines, std::size_t count,
             double* out) {
  const Tag<double> d;
  const hn::RebindToSigned<Tag<double>> indices;
  const auto cutOff = hn::Set(d, window.cutOff);
  const auto scale = hn::Set(d, window.IndexScale());
  const auto lastEntry = hn::Set(d, static_cast<double>(window.table.size() - 1));
  const auto leftOut = hn::Set(d, static_cast<double>(window.table.size()));
  const auto wholeBits = hn::Set(d, 0x1p52); // Adding this leaves a whole number in the low bits.
  const auto& [alongX, alongY, alongZ] = window.weights;
  const double* centres = lines[alongY.size() * alongZ.size() / 2] + window.radius[0];

  // The sums are of differences from the centre, so a flat region stays exactly flat.
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto centre = hn::LoadU(d, centres + i);
    auto sum = hn::Zero(d);
    auto total = sum;
    for (std::size_t line = 0; line < alongY.size() * alongZ.size(); ++line) {
      auto lineSum = hn::Zero(d);
      auto lineTotal = lineSum;
      for (std::size_t x = 0; x < alongX.size(); ++x) {
        const auto difference = hn::Sub(hn::LoadU(d, lines[line] + i + x), centre);
        const auto isNear = hn::Lt(hn::Abs(difference), cutOff);
        const auto entry = hn::IfThenElse(
            isNear, hn::Min(hn::Floor(hn::Mul(hn::Abs(difference), scale)), lastEntry), leftOut);
        const auto index = hn::BitCast(indices, hn::Xor(hn::Add(entry, wholeBits), wholeBits));
        const auto weight = hn::Mul(hn::GatherIndex(d, table, index), hn::Set(d, alongX[x]));
        lineTotal = hn::Add(lineTotal, weight);
        lineSum = hn::MulAdd(weight, hn::IfThenElseZero(isNear, difference), lineSum);
      }
      const auto weight = hn::Set(d, alongY[line % alongY.size()] * alongZ[line / alongY.size()]);
      total = hn::MulAdd(weight, lineTotal, total);
      sum = hn::MulAdd(weight, lineSum, sum);
    }
    hn::StoreU(hn::Add(centre, hn::Div(sum, total)), d, out + i);
  }
}

constexpr std::array<int, 16> kRingX = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};

/// The most by which 9 pixels in a row all exceed the centre, or with `Dark` fall short of it.
template <bool Dark>
HWY_INLINE auto StrongestArc(const std::uint8_t* const* rows, std::size_t i) {
  const Tag<std::uint8_t> d;
  const auto centre = hn::LoadU(d, rows[3] + i);
  const auto lead = [&](int place) HWY_ATTR {
    const auto pixel = hn::LoadU(d, rows[3 + kRingX[(place + 4) % 16]] + i + kRingX[place % 16]);
    return Dark ? hn::SaturatedSub(centre, pixel) : hn::SaturatedSub(pixel, centre);
  };
  // Two neighbouring arcs share 8 pixels.
  auto strongest = hn::Zero(d);
#pragma GCC unroll 8
  for (int first = 0; first < 16; first += 2) {
    const auto four = [&](int place) HWY_ATTR {
      return hn::Min(hn::Min(lead(place), lead(place + 1)), hn::Min(lead(place + 2), lead(place + 3)));
    };
    const auto shared = hn::Min(four(first + 1), four(first + 5));
    strongest = hn::Max(strongest, hn::Min(shared, hn::Max(lead(first), lead(first + 9))));
  }
  return strongest;
}

void TestRing(const Ring& ring, const std::uint8_t* const* rows, std::size_t count, std::uint8_t* out) {
  const Tag<std::uint8_t> d;
  const auto one = hn::Set(d, 1);
  const auto threshold = hn::Set(d, static_cast<std::uint8_t>(ring.threshold));
  const Ring::Kind kind = ring.kind;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto at = [&](int row, int x) HWY_ATTR { return hn::LoadU(d, rows[row] + i + x); };
    if (kind == Ring::Kind::Peak) {
      const auto column = [&](int x) HWY_ATTR { return hn::Max(at(0, x), at(2, x)); };
      const auto around =
          hn::Max(hn::Max(hn::Max(column(-1), column(1)), column(0)), hn::Max(at(1, -1), at(1, 1)));
      hn::StoreU(hn::Min(hn::SaturatedSub(at(1, 0), around), one), d, out + i);
      continue;
    }
    // An arc holds one of any two opposite pixels, which rules out most of a real image.
    const auto bright = hn::Min(hn::Max(at(0, 0), at(6, 0)), hn::Max(at(3, -3), at(3, 3)));
    const auto dark = hn::Max(hn::Min(at(0, 0), at(6, 0)), hn::Min(at(3, -3), at(3, 3)));
    auto strength = hn::Max(hn::SaturatedSub(bright, at(3, 0)), hn::SaturatedSub(at(3, 0), dark));
    if (!hn::AllTrue(d, hn::Eq(hn::SaturatedSub(strength, threshold), hn::Zero(d)))) {
      strength = hn::Max(StrongestArc<false>(rows, i), StrongestArc<true>(rows, i));
    }
    const auto fails = hn::Eq(hn::SaturatedSub(strength, threshold), hn::Zero(d));
    hn::StoreU(hn::IfThenZeroElse(fails, kind == Ring::Kind::Score ? hn::Sub(strength, one) : one), d,
               out + i);
  }
}

} // namespace

const NonlinearFunctions& GetNonlinearFunctions() {
  static const NonlinearFunctions functions = {{Select<float>, Select<double>}, Average, TestRing};
  return functions;
}

} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
