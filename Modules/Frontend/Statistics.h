#pragma once

#include <memory>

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

/// Answers questions about all the volumes of a series together, whichever image they name.
class SeriesSurveyor {
public:
  /// The mask has no volume, one, or one for each of the image's. About so many questions will be asked.
  SeriesSurveyor(Series image, Series mask, int passes, const Chain::Options& options);
  SeriesSurveyor(const SeriesSurveyor&) = delete;
  SeriesSurveyor& operator=(const SeriesSurveyor&) = delete;
  ~SeriesSurveyor();

  Answer Ask(Question question);
  std::vector<RunReport> Runs() const;

private:
  struct Part;

  RunOptions m_Options;
  bool m_IsAskedOften;
  std::vector<RunReport> m_Runs;
  std::uint64_t m_Downloaded = 0;
  std::vector<std::unique_ptr<Part>> m_Parts;
};

/// How many questions FindStatistics asks, about.
inline int PassesFor(const std::vector<double>& percentiles) {
  return percentiles.empty() ? 1 : 4;
}

} // namespace voxa::detail
