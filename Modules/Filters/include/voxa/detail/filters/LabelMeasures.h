#pragma once

#include <map>

#include "voxa/detail/Workspace.h"

/// What can be measured of each label. The labels are pixels of an integer type, and each result lists them
/// in order.
namespace voxa::detail {

struct LabelCount {
  double label;
  std::uint64_t count;
};

/// The values that the sample has. It takes two passes, or a few more if they lie far apart.
std::vector<LabelCount> CountLabels(const Surveyor& surveyor, const Sample& sample);

struct LabelRecord {
  double label = 0;
  std::uint64_t count = 0;
  Box box;
  Triple centre{}; ///< The mean index.
  Moments values;

  /// Makes it the record of the other's pixels too.
  void Add(const LabelRecord& other);
};

/// Within a region of the labels, and of any values.
std::vector<LabelRecord> MeasureLabels(Workspace& workspace, const Array& labels,
                                       const std::optional<Array>& values, const Box& region, bool skipsZero);

/// A label's pixels in each of two images, and in both.
struct LabelOverlap {
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  std::uint64_t both = 0;
  Box box; ///< It holds all those.
};

std::map<double, LabelOverlap> CountOverlaps(Workspace& workspace, const std::array<Array, 2>& images,
                                             const Box& region);

/// The distances from each pixel of `from` that is not 0 to the nearest such pixel of `to`, as stock ITK
/// measures them.
Moments MeasureDistances(Workspace& workspace, const Array& from, const Array& to, const Grid& grid,
                         bool usesSpacing);

} // namespace voxa::detail
