#pragma once

#include <cstdint>
#include <limits>
#include <variant>
#include <vector>

#include "voxa/detail/PixelType.h"

/// What can be measured of many values at once.
namespace voxa::detail {

/// Of the values that are not NaN. Those of two sets merge without the cancellation that sums of squares
/// have.
struct Moments {
  double count = 0;
  double nanCount = 0;
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();
  // These three mean nothing unless both extremes are finite.
  double finiteSum = 0;
  double excess = 0;  ///< The sum of the distances from `least`.
  double squares = 0; ///< The sum of the squared distances from the mean.

  void Add(const Moments& other);

  double Sum() const;
  double Mean() const;

  /// With `lostDegrees` 0 it is NumPy's, and with 1 ITK's.
  double Variance(int lostDegrees) const;
};

/// Bin k has the values that k of the edges are at or below. The edges are in order.
struct Intervals {
  std::vector<double> edges;

  std::size_t Count() const { return edges.size() + 1; }
};

/// Bins for finding exact ranks. A value's key is a whole number that has the same order. From each start on,
/// there are `length` bins of 2^shift keys each. The starts are in order, and their ranges do not overlap.
struct KeyRanges {
  PixelType type = PixelType::Float32; ///< It holds the values, and defines their keys.
  std::vector<std::uint64_t> starts;
  int shift = 0;
  std::int64_t length = 1;

  std::size_t Count() const { return starts.size() * length; }
};

using Bins = std::variant<Intervals, KeyRanges>;

inline std::size_t CountOf(const Bins& bins) {
  return std::visit([](const auto& kind) { return kind.Count(); }, bins);
}

} // namespace voxa::detail
