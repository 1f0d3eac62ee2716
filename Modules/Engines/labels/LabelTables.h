#pragma once

#include <algorithm>
#include <cmath>

#include "Engines/Holder.h"

/// The engines that find each pixel's label in a list. The list is in order, and has values of the first
/// input's type.
namespace voxa::detail {

/// The label's place in the list, or -1. Most lists have no gaps, so a guess is tried before a search.
/// label_list.cl has the same.
inline std::int64_t PlaceOf(const std::vector<double>& labels, double label) {
  if (labels.empty() || !(label >= labels.front() && label <= labels.back())) {
    return -1;
  }
  const auto guess =
      static_cast<std::int64_t>(std::fmin(label - labels.front(), static_cast<double>(labels.size() - 1)));
  if (labels[guess] == label) {
    return guess;
  }
  const auto found = std::lower_bound(labels.begin(), labels.end(), label);
  return *found == label ? found - labels.begin() : -1;
}

/// Gives each label its value, and any other pixel 0.
struct Lookup {
  std::vector<double> labels;
  std::vector<double> values;
};

/// Adds to the node's counts, which have a record for each label. All its fields are sums or maxima of whole
/// numbers, so their order does not matter. Any second input has the values. An output pixel stands for a
/// block of the region, and is the sum of its labels' places, so that the check of a new program has
/// something to compare.
///
/// A record has its sums first, as counts, and then its maxima, two to a count. A value's key is as in
/// Keys.h, for Float64.
struct LabelSums {
  static constexpr Extent kBlock = {64, 128, 4};

  /// Without `scalings`: the pixels, the sums of their indices within the region, and the values that are not
  /// NaN. Then the greatest of each index and of its complement, and of the high half of each value's key and
  /// its complement.
  enum Shape : std::uint8_t { kPixels, kIndices, kValues = kIndices + 3, kShapeSums };
  static constexpr int kShapeMaxima = 8;

  /// With them: the sum of the scaled values plus 1, and that of their squares, each as kWhole times the sum
  /// and then 2^32 times what that leaves. Then the low halves that go with the two high ones.
  static constexpr int kValueSums = 4;
  static constexpr int kValueMaxima = 2;
  static constexpr double kWhole = 0x1p21;

  struct Scaling {
    double shift;
    double scale; ///< (value - shift) * scale is from -1 to 1. A scale that is NaN asks for no sums.
    std::array<std::uint32_t, 2> highHalves;
  };

  Box region;
  std::vector<double> labels;
  std::vector<Scaling> scalings{}; // NOLINT(readability-redundant-member-init)

  int Sums() const { return scalings.empty() ? int{kShapeSums} : kValueSums; }
  int Maxima() const { return scalings.empty() ? kShapeMaxima : kValueMaxima; }
  int CountsOfRecord() const { return Sums() + Maxima() / 2; }

  /// The part of the region that a box of the output stands for.
  Box PixelsOf(const Box& box) const;
};

EngineFacts FactsOf(const Lookup& lookup);
EngineFacts FactsOf(const LabelSums& sums);

namespace cpu {
void Run(const Lookup& lookup, const Task& task, const Threads& threads);
void Run(const LabelSums& sums, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Lookup& lookup, const Task& task, const Limits& limits);
Launch MakeLaunch(const LabelSums& sums, const Task& task, const Limits& limits);
} // namespace opencl

} // namespace voxa::detail
