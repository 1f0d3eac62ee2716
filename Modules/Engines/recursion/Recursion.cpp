#include "Engines/recursion/Recursion.h"

#include <cmath>

namespace voxa::detail {

/// Stock ITK drops the terms below 1e-10, or sums the mirrored line exactly if it is too short for that.
SplinePrefilter::Start SplinePrefilter::StartOf(std::int64_t length) const {
  const auto horizon = static_cast<std::int64_t>(std::ceil(std::log(1e-10) / std::log(std::abs(pole))));
  const bool isShort = length <= horizon;
  Start start;
  start.last = isShort ? std::pow(pole, static_cast<double>(length - 1)) : 0;
  double direct = pole;
  double mirrored = start.last * (start.last * (1 / pole));
  for (std::int64_t pixel = 1; pixel < (isShort ? length - 1 : horizon); ++pixel) {
    start.following.push_back(direct + mirrored);
    direct *= pole;
    mirrored *= 1 / pole;
  }
  start.divisor = isShort ? 1 - direct * direct : 1;
  return start;
}

} // namespace voxa::detail
