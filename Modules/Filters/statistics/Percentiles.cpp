// Finds the values of given ranks by their keys, a few bits at a time. Each pass counts only within the
// ranges of keys that still hold a wanted rank.

#include "Filters/statistics/Percentiles.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "Engines/statistics/Keys.h"

namespace voxa::detail {
namespace {

/// A value is among the keys from `start` on, and has this many below it there.
struct Target {
  std::uint64_t start;
  std::uint64_t rank;
};

int BitsOf(std::uint64_t number) {
  int bits = 0;
  for (; number != 0; number /= 2) {
    ++bits;
  }
  return bits;
}

/// How many of the bits that are left the next pass settles. A few ranges fit a device's local memory
/// together.
int BitsOfPass(int left, std::size_t ranges) {
  const int taken = BitsOf(ranges - 1);
  const int most = taken <= 2 ? 12 - taken : std::min(20 - taken, 11);
  return static_cast<int>(DivideUp(left, DivideUp(left, most)));
}

void Narrow(std::map<std::uint64_t, Target>& targets, const Surveyor& surveyor, const Sample& sample,
            int& bits) {
  KeyRanges ranges{sample.type, {}};
  for (const auto& [rank, target] : targets) {
    ranges.starts.push_back(target.start);
  }
  ranges.starts.erase(std::unique(ranges.starts.begin(), ranges.starts.end()), ranges.starts.end());
  const int settled = BitsOfPass(bits, ranges.starts.size());
  ranges.shift = bits -= settled;
  ranges.length = std::int64_t{1} << settled;

  std::vector<std::uint64_t> totals = surveyor({sample, ranges}).counts;
  for (auto first = totals.begin(); first != totals.end(); first += ranges.length) {
    std::partial_sum(first, first + ranges.length, first);
  }
  for (auto& [rank, target] : targets) {
    const auto range =
        std::lower_bound(ranges.starts.begin(), ranges.starts.end(), target.start) - ranges.starts.begin();
    const auto first = totals.begin() + range * ranges.length;
    const auto bin = std::upper_bound(first, first + ranges.length, target.rank);
    target.start += static_cast<std::uint64_t>(bin - first) << bits;
    target.rank -= bin == first ? 0 : bin[-1];
  }
}

double Interpolate(double below, double above, double fraction) {
  if (fraction == 0 || below == above) {
    return below;
  }
  if (!std::isfinite(above - below)) {
    return below * (1 - fraction) + above * fraction;
  }
  return fraction < 0.5 ? below + (above - below) * fraction : above - (above - below) * (1 - fraction);
}

} // namespace

std::vector<double> FindPercentiles(const Surveyor& surveyor, const Sample& sample, const Moments& moments,
                                    const std::vector<double>& percentiles) {
  std::vector<double> values(percentiles.size(), NAN);
  if (moments.count == 0 || percentiles.empty()) {
    return values;
  }
  const auto keyOf = [&](double value) {
    return VisitKeyedType(
        sample.type, [&](auto zero) -> std::uint64_t { return KeyOf(static_cast<decltype(zero)>(value)); });
  };
  const auto placeOf = [&](double percentile) { return (moments.count - 1) * (percentile / 100); };
  std::map<std::uint64_t, Target> targets;
  for (const double percentile : percentiles) {
    for (const double place : {std::floor(placeOf(percentile)), std::ceil(placeOf(percentile))}) {
      const auto rank = static_cast<std::uint64_t>(place);
      targets[rank] = {keyOf(moments.least), rank};
    }
  }
  for (int bits = BitsOf(keyOf(moments.greatest) - keyOf(moments.least)); bits > 0;) {
    Narrow(targets, surveyor, sample, bits);
  }

  const auto valueAt = [&](double place) {
    return VisitKeyedType(sample.type, [&](auto zero) -> double {
      using Pixel = decltype(zero);
      return ValueOf<Pixel>(static_cast<Key<Pixel>>(targets.at(static_cast<std::uint64_t>(place)).start));
    });
  };
  std::transform(percentiles.begin(), percentiles.end(), values.begin(), [&](double percentile) {
    const double place = placeOf(percentile);
    return Interpolate(valueAt(std::floor(place)), valueAt(std::ceil(place)), place - std::floor(place));
  });
  return values;
}

} // namespace voxa::detail
