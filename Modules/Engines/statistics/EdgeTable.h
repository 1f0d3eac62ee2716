#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace voxa::detail {

/// The place of the last of some ordered values that is at or below `value`, or else 0. It has no branch that
/// depends on them.
template <typename T>
std::size_t LastAtOrBelow(const T* first, std::size_t count, T value) {
  std::size_t place = 0;
  while (count > 1) {
    const std::size_t half = count / 2;
    place += first[place + half] <= value ? half : 0;
    count -= half;
  }
  return place;
}

/// Finds a value's bin among Intervals. Most have even edges, so a guess is tried before a search. edges.cl
/// has the same.
template <typename Work>
struct EdgeTable {
  explicit EdgeTable(const std::vector<double>& edges) : last(static_cast<Work>(edges.size())) {
    using Range = std::numeric_limits<Work>;
    floors.reserve(edges.size() + 2);
    floors.push_back(-Range::infinity());
    for (const double edge : edges) {
      const auto nearest = static_cast<Work>(
          std::isinf(edge) ? edge : std::clamp<double>(edge, Range::lowest(), Range::max()));
      floors.push_back(nearest < edge ? std::nextafter(nearest, Range::infinity()) : nearest);
    }
    floors.push_back(Range::quiet_NaN());

    // The outermost edges are often irregular.
    const std::size_t from = edges.size() / 4;
    const std::size_t to = edges.size() * 3 / 4;
    if (const double width = from < to ? (edges[to] - edges[from]) / static_cast<double>(to - from) : 0;
        width > 1e-30 && std::abs(edges[from]) + std::abs(edges[to]) < 1e30) {
      origin = static_cast<Work>(edges[from] - static_cast<double>(from + 1) * width);
      scale = static_cast<Work>(1 / width);
    }
  }

  /// NaN is in bin 0.
  std::size_t Find(Work value) const {
    const Work place = (value - origin) * scale;
    const auto guess = static_cast<std::int32_t>(place > 0 ? std::min(place, last) : 0);
    const bool isRight = value >= floors[guess] && !(value >= floors[guess + 1]);
    return isRight ? guess : LastAtOrBelow(floors.data(), floors.size() - 1, value);
  }

  std::vector<Work> floors; ///< The least value of each bin, and then NaN.
  Work origin = 0;
  Work scale = 0;
  Work last;
};

} // namespace voxa::detail
