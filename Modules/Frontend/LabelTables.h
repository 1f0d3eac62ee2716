#pragma once

#include "Filters/labels/Surfaces.h"
#include "Frontend/Chain.h"

/// The tables that have a row for each label but 0. Each function throws ArgumentError for images that do not
/// suit it.
namespace voxa::detail {

struct LabelRow {
  LabelRecord record;
  double volume;   ///< In physical units; an area in 2-D.
  Triple centroid; ///< A point.
};

template <typename Row>
struct Table {
  std::vector<Row> rows;
  std::vector<RunReport> runs;
};

/// Both have one volume. The values are on the labels' grid, if there are any.
Table<LabelRow> TabulateLabels(const PairedImage& labels, const PairedImage* values,
                               const Chain::Options& options);

struct ComparisonRow {
  double label;
  double dice;
  SurfaceDistances distances; ///< NaN if either image lacks the label.
};

Table<ComparisonRow> CompareLabels(const PairedImage& first, const PairedImage& second,
                                   const Chain::Options& options);

} // namespace voxa::detail
