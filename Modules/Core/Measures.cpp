#include "voxa/detail/Measures.h"

#include <algorithm>
#include <cmath>

namespace voxa::detail {

/// moments.cl has the same.
void Moments::Add(const Moments& other) {
  const double nans = nanCount + other.nanCount;
  if (count == 0) {
    *this = other;
  } else if (other.count != 0) {
    const double total = count + other.count;
    const double lowest = std::min(least, other.least);
    const double gap = (other.least - least) + (other.excess / other.count - excess / count);
    squares += other.squares + gap * gap * (count * other.count / total);
    excess += other.excess + count * (least - lowest) + other.count * (other.least - lowest);
    finiteSum += other.finiteSum;
    count = total;
    least = lowest;
    greatest = std::max(greatest, other.greatest);
  }
  nanCount = nans;
}

double Moments::Sum() const {
  const bool isFinite = count == 0 || (std::isfinite(least) && std::isfinite(greatest));
  return isFinite ? finiteSum : least + greatest;
}

double Moments::Mean() const {
  return least == greatest ? least : Sum() / count;
}

double Moments::Variance(int lostDegrees) const {
  return std::isfinite(least) && std::isfinite(greatest) ? squares / (count - lostDegrees) : NAN;
}

} // namespace voxa::detail
