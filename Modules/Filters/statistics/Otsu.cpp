#include "Filters/statistics/Otsu.h"

#include <itkOtsuMultipleThresholdsCalculator.h>

#include <cmath>

#include "voxa/detail/filters/Histograms.h"
#include "voxa/detail/filters/Intensities.h"

namespace voxa::detail {
namespace {

/// Of a bin's width. An automatic range ends this far above the greatest value.
constexpr double kMargin = 0.01;

/// The upper edge of the background's last bin.
double BestEdge(const StockHistogram* histogram) {
  const auto calculator = itk::OtsuMultipleThresholdsCalculator<StockHistogram>::New();
  calculator->SetInputHistogram(histogram);
  calculator->SetNumberOfThresholds(1);
  calculator->SetReturnBinMidpoint(false);
  calculator->Compute();
  return calculator->GetOutput()[0];
}

} // namespace

double OtsuThreshold(const Surveyor& surveyor, const Sample& sample, const Moments& moments,
                     std::size_t bins) {
  if (!(moments.least < moments.greatest)) {
    return moments.count > 0 ? moments.greatest : HUGE_VAL;
  }
  // Stock's bins are in float, and its variances cancel far from 0. So it is given only the bins' numbers.
  const auto count = static_cast<double>(bins);
  const double width = (moments.greatest / count - moments.least / count) * (1 + kMargin / count);
  Intervals intervals;
  for (std::size_t bin = 1; bin < bins; ++bin) {
    intervals.edges.push_back(std::fma(static_cast<double>(bin), width, moments.least));
  }
  const std::vector<std::uint64_t> counts = surveyor({sample, intervals}).counts;
  const StockHistogram::Pointer numbered = MakeHistogram(bins, 0, count);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    numbered->SetFrequency(bin, counts[bin]);
  }
  const double edge = intervals.edges.at(std::lround(BestEdge(numbered)) - 1);
  if (!FitsFloat(sample.type)) {
    return std::nextafter(edge, -HUGE_VAL);
  }
  const auto nearest = static_cast<float>(edge);
  return nearest < edge ? nearest : std::nextafter(nearest, -HUGE_VALF);
}

double StockOtsuThreshold(const Surveyor& surveyor, PixelType type, std::size_t bins) {
  const Moments moments = surveyor({{type}, {}, false}).moments;
  auto [lower, upper] = StockExtremes(moments, type);
  upper += (upper - lower) / static_cast<double>(bins) / (1 / kMargin);
  const bool isFixed = Traits(type).bytes == 1;
  const StockHistogram::Pointer histogram = MakeHistogram(bins, isFixed ? Traits(type).lowest - 0.5 : lower,
                                                          isFixed ? Traits(type).highest + 0.5 : upper);
  CountInto(*histogram, surveyor, {type});
  CountInto(*histogram, NAN, static_cast<std::uint64_t>(moments.nanCount));
  return AsStored(BestEdge(histogram), type);
}

} // namespace voxa::detail
