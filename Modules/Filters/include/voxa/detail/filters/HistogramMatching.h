#pragma once

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// A histogram of one dimension, whatever its type.
struct PlainHistogram {
  std::vector<double> lower; ///< The edges of each bin.
  std::vector<double> upper;
  std::vector<std::uint64_t> counts;
};

enum class MatchedImage { Source, Reference, Output };

struct HistogramMatchingParameters {
  PixelType measurement; ///< The type of the edges and the mean. It holds the pixels.
  std::size_t levels = 256;
  std::size_t points = 1;
  bool thresholdsAtMean = true;
  /// If there is one, it is told each histogram.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::function<void(MatchedImage, const PlainHistogram&)> publish{};
};

/// The reference is an image of the input's type, or a histogram.
Operation HistogramMatching(const ImageFacts& images, const HistogramMatchingParameters& parameters,
                            const std::variant<Array, PlainHistogram>& reference);

} // namespace voxa::detail
