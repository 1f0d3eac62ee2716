#pragma once

#include <utility>

#include "Frontend/Chain.h"

namespace voxa::detail {

/// Of the values that are not NaN, as NumPy defines them. With no value, all but the counts and the sum are
/// NaN.
struct Statistics {
  std::uint64_t count;
  std::uint64_t nanCount;
  double least;
  double greatest;
  double mean;
  double deviation;
  double sum;
  std::vector<double> percentiles;
};

/// Throws ArgumentError unless each is from 0 to 100, and they are not too many.
void RequirePercentiles(const std::vector<double>& percentiles);

/// Of image 0, whose pixels have this type, within image 1 if it `hasMask`.
Statistics FindStatistics(const Surveyor& surveyor, PixelType type, bool hasMask,
                          const std::vector<double>& percentiles);

/// Of all the volumes of a series together. The mask has no volume, one, or one for each of the image's.
std::pair<Statistics, std::vector<RunReport>> MeasureSeries(const Series& image, const Series& mask,
                                                            const std::vector<double>& percentiles,
                                                            const Chain::Options& options);

/// Answers one question about them, whichever image it names.
Answer AskSeries(const Series& image, const Series& mask, const Question& question,
                 const Chain::Options& options);

} // namespace voxa::detail
