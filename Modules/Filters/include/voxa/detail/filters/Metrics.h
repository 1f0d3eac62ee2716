#pragma once

#include <cfloat>
#include <optional>
#include <vector>

#include "voxa/detail/filters/Resampling.h"

/// What registration's metrics are given. Each metric is lower for a better match.
namespace voxa::detail {

enum class MetricKind { MutualInformation, NeighbourhoodCorrelation, Correlation, MeanSquares };

/// The bins of one image's values.
struct HistogramAxis {
  double least = 0;
  double greatest = 0;
  double width = 1;
  double offset = 0; ///< A value's place among the bins is `value / width - offset`.
};

struct MetricParameters {
  static constexpr std::int64_t kMostBins = 512;

  MetricKind kind = MetricKind::MutualInformation;
  double epsilon = DBL_EPSILON; ///< A probability or a sum of squares of this size counts as 0.
  Extent radius{};              ///< Of a neighbourhood.
  std::int64_t bins = 32;
  HistogramAxis fixedBins{};
  HistogramAxis movingBins{};
  bool isInFloat = false; ///< A fixed value's bin is found in float.
};

/// Its pixels are real. A mask may have any grid and type, and leaves out the points where it is 0.
struct MaskedImage {
  SecondImage image;
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::optional<SecondImage> mask{};
  Affine toMask{}; ///< From the image's points to the mask's.
};

struct MetricInputs {
  MaskedImage fixed;
  MaskedImage moving;
  Grid domain;
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::vector<Triple> points{};     ///< With none, the metric takes each pixel of the domain.
  std::optional<Array> gradients{}; ///< Of the moving image. With none, it takes differences.
  // NOLINTEND(readability-redundant-member-init)
};

/// As itk::SyNImageRegistrationMethod names them.
struct SynParameters {
  MetricParameters metric; ///< The bins' ranges are found anew in each iteration.
  double learningRate = 0.25;
  double updateVariance = 3;
  double totalVariance = 0;
  bool averagesUpdates = false;
  bool filtersGradients = false;
  Triple weights{1, 1, 1};
  double fill = 0; ///< Outside an image. NaN leaves such points out.
};

/// One image's way to the middle. Both fields are of Float32, on the domain.
struct SynHalf {
  MaskedImage source;
  Mapping initial; ///< It follows the field from the middle.
  Array toMiddle;
  Array fromMiddle;
};

} // namespace voxa::detail
