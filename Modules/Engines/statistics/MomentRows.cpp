// Highway compiles this file once for each instruction set.

#include "Engines/statistics/MomentRows.h"

#include <hwy/cache_control.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/statistics/MomentRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

template <typename Work>
Moments FindExtremes(const Work* row, std::size_t count) {
  constexpr std::size_t kAhead = 2048 / sizeof(Work);
  const Tag<Work> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto infinity = hn::Set(d, std::numeric_limits<Work>::infinity());
  auto least = infinity;
  auto greatest = hn::Neg(infinity);
  std::size_t found = 0;
  std::size_t i = 0;
  // While there is no NaN, which would make the sum one, four vectors go at a time.
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    const auto at = [&](std::size_t vector) HWY_ATTR {
      hwy::Prefetch(row + i + vector * lanes + kAhead);
      return hn::LoadU(d, row + i + vector * lanes);
    };
    const auto a = at(0), b = at(1), c = at(2), e = at(3);
    if (const auto sum = hn::Add(hn::Add(a, b), hn::Add(c, e)); !hn::AllTrue(d, hn::Eq(sum, sum))) {
      break;
    }
    least = hn::Min(least, hn::Min(hn::Min(a, b), hn::Min(c, e)));
    greatest = hn::Max(greatest, hn::Max(hn::Max(a, b), hn::Max(c, e)));
    found += 4 * lanes;
  }
  for (; i < count; i += lanes) {
    const auto value = hn::LoadU(d, row + i);
    const auto isThere = hn::And(hn::FirstN(d, std::min(lanes, count - i)), hn::Eq(value, value));
    least = hn::Min(least, hn::IfThenElse(isThere, value, infinity));
    greatest = hn::Max(greatest, hn::IfThenElse(isThere, value, hn::Neg(infinity)));
    found += hn::CountTrue(d, isThere);
  }
  return {static_cast<double>(found), 0, hn::GetLane(hn::MinOfLanes(d, least)),
          hn::GetLane(hn::MaxOfLanes(d, greatest))};
}

template <typename Work>
HWY_INLINE auto LoadDoubles(const Work* values) {
  const Tag<double> d;
  if constexpr (std::is_same_v<Work, float>) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, Tag<double>>(), values));
  } else {
    return hn::LoadU(d, values);
  }
}

template <typename Work>
void FindSums(const Work* row, std::size_t count, Moments& moments) {
  const Tag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto least = hn::Set(d, moments.least);
  auto excess = hn::Zero(d), squares = excess, moreExcess = excess, moreSquares = excess;
  const auto add = [](auto distance, auto& sum, auto& sumOfSquares) HWY_ATTR {
    sum = hn::Add(sum, distance);
    sumOfSquares = hn::MulAdd(distance, distance, sumOfSquares);
  };
  std::size_t i = 0;
  if (moments.count == static_cast<double>(count)) {
    for (; i + 2 * lanes <= count; i += 2 * lanes) {
      add(hn::Sub(LoadDoubles(row + i), least), excess, squares);
      add(hn::Sub(LoadDoubles(row + i + lanes), least), moreExcess, moreSquares);
    }
  }
  for (; i < count; i += lanes) {
    const auto value = LoadDoubles(row + i);
    const auto isThere = hn::And(hn::FirstN(d, std::min(lanes, count - i)), hn::Eq(value, value));
    add(hn::IfThenElseZero(isThere, hn::Sub(value, least)), excess, squares);
  }
  moments.excess = hn::GetLane(hn::SumOfLanes(d, hn::Add(excess, moreExcess)));
  moments.finiteSum = moments.least * moments.count + moments.excess;
  const double aboutLeast = hn::GetLane(hn::SumOfLanes(d, hn::Add(squares, moreSquares)));
  moments.squares = std::max(aboutLeast - moments.excess * (moments.excess / moments.count), 0.0);
}

template <typename Work>
Moments Measure(const Work* row, std::size_t count, bool findsSums) {
  Moments moments = FindExtremes(row, count);
  if (findsSums && moments.count > 0) {
    FindSums(row, count, moments);
  }
  return moments;
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(MomentRows, Measure<float>, Measure<double>)
