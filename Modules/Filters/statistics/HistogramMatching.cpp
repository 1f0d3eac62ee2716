#include "voxa/detail/filters/HistogramMatching.h"

#include <algorithm>
#include <cmath>

#include "Engines/statistics/Remap.h"
#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/statistics/Percentiles.h"
#include "Filters/statistics/QuantileMatching.h"
#include "voxa/detail/filters/Histograms.h"

namespace voxa::detail {
namespace {

using Parameters = HistogramMatchingParameters;

/// The findings of both methods are a Remap: for each line its three numbers, and between two lines an edge.
Graph Remapping(const ImageFacts& images, const Findings& findings) {
  Remap remap;
  for (std::size_t place = 0; place < findings.size(); place += 4) {
    remap.lines.push_back({findings[place], findings[place + 1], findings[place + 2]});
    if (place + 3 < findings.size()) {
      remap.bins.edges.push_back(findings[place + 3]);
    }
  }
  return SingleNode(images, std::move(remap));
}

Operation Matching(const ImageFacts& images, Survey survey, const Array* reference) {
  survey.plan = [images](const Findings& findings) { return Remapping(images, findings); };
  Operation operation = Surveying(std::move(survey), {0, 0, 1});
  if (reference != nullptr) {
    operation.AddSecondImage(*reference);
  }
  return operation;
}

/// What stock knows of an image.
struct Profile {
  double least;
  double threshold;
  double greatest;
  StockHistogram::Pointer histogram;

  /// From the threshold to the greatest value.
  std::vector<double> Quantiles(std::size_t points) const {
    std::vector<double> quantiles = {threshold};
    for (std::size_t point = 1; point <= points; ++point) {
      quantiles.push_back(
          histogram->Quantile(0, static_cast<double>(point) * (1 / (static_cast<double>(points) + 1))));
    }
    quantiles.push_back(greatest);
    return quantiles;
  }
};

Profile ProfileOf(const PlainHistogram& plain, PixelType pixel) {
  const StockHistogram::Pointer histogram = MakeHistogram(plain.counts.size(), 0, 1);
  for (std::size_t bin = 0; bin < plain.counts.size(); ++bin) {
    histogram->SetBinMin(0, bin, plain.lower[bin]);
    histogram->SetBinMax(0, bin, plain.upper[bin]);
    histogram->SetFrequency(bin, plain.counts[bin]);
  }
  return {plain.lower.front(), AsStored(plain.lower.front(), pixel), plain.upper.back(), histogram};
}

Profile MeasureProfile(const Surveyor& surveyor, const Sample& sample, const Parameters& parameters,
                       MatchedImage role) {
  const Moments moments = surveyor({sample, {}, parameters.thresholdsAtMean}).moments;
  const PixelType type = parameters.measurement;
  const double mean = AsStored(moments.nanCount > 0 ? NAN : moments.Mean(), type);
  const double threshold = parameters.thresholdsAtMean ? AsStored(mean, sample.type) : moments.least;

  // The bins' width is a float. So is each edge at first, unless the type is double.
  const float width = (static_cast<float>(moments.greatest) - static_cast<float>(threshold)) /
                      static_cast<float>(parameters.levels);
  PlainHistogram plain{{moments.least}, {}, std::vector<std::uint64_t>(parameters.levels)};
  for (std::size_t bin = 1; bin < parameters.levels; ++bin) {
    const float offset = static_cast<float>(bin) * width;
    plain.upper.push_back(type == PixelType::Float64
                              ? threshold + offset
                              : AsStored(static_cast<float>(threshold) + offset, type));
    plain.lower.push_back(plain.upper.back());
  }
  plain.upper.push_back(moments.greatest);

  Profile profile = ProfileOf(plain, sample.type);
  profile.threshold = threshold;
  CountInto(*profile.histogram, surveyor, sample, {{threshold, moments.greatest}});
  if (parameters.publish) {
    for (std::size_t bin = 0; bin < parameters.levels; ++bin) {
      plain.counts[bin] = profile.histogram->GetFrequency(bin);
    }
    parameters.publish(role, plain);
  }
  return profile;
}

/// Stock takes the line before the first quantile that is above a value, even where they are out of order.
Findings StockLines(const Profile& source, const Profile& reference, std::size_t points) {
  const auto slope = [](double rise, double run) {
    return itk::Math::AlmostEquals(run, 0.0) ? 0 : rise / run;
  };
  const std::vector<double> from = source.Quantiles(points);
  const std::vector<double> to = reference.Quantiles(points);
  Findings lines = {source.least, reference.least, slope(to[0] - reference.least, from[0] - source.least)};
  double edge = -HUGE_VAL;
  for (std::size_t point = 0; point <= points; ++point) {
    edge = std::fmax(edge, from[point]);
    lines.insert(lines.end(), {edge, from[point], to[point],
                               slope(to[point + 1] - to[point], from[point + 1] - from[point])});
  }
  lines.insert(lines.end(), {std::fmax(edge, source.greatest), source.greatest, reference.greatest, 0});
  return lines;
}

/// The least value, and then evenly spaced percentiles: of all the finite values, or of those from the mean
/// on.
std::vector<double> ExactQuantiles(const Surveyor& surveyor, Sample sample, std::size_t points,
                                   bool isAboveMean) {
  sample.skipsInfinities = true;
  const Moments moments = surveyor({sample, {}, isAboveMean}).moments;
  const double below = isAboveMean && moments.count > 1
                           ? static_cast<double>(surveyor({sample, Intervals{{moments.Mean()}}}).counts[0])
                           : 0;
  const double first = below > 0 ? std::min(100 * below / (moments.count - 1), 100.0) : 0;
  std::vector<double> percentiles = {0};
  for (std::size_t point = 0; point <= points + 1; ++point) {
    percentiles.push_back(std::min(
        first + (100 - first) * static_cast<double>(point) / static_cast<double>(points + 1), 100.0));
  }
  return FindPercentiles(surveyor, sample, moments, percentiles);
}

/// A value that several quantiles share goes to the middle one of theirs. But the least, which is mostly the
/// background, stays the least. NaN takes the first line, and infinity stays infinite.
Findings ExactLines(const std::vector<double>& from, const std::vector<double>& to) {
  Findings lines = {from[0], to[0], 1};
  for (std::size_t first = 0, last = 0; first < from.size() && !std::isnan(from[0]); first = ++last) {
    while (last + 1 < from.size() && from[last + 1] == from[first]) {
      ++last;
    }
    const double slope =
        last + 1 < from.size() ? (to[last + 1] - to[last]) / (from[last + 1] - from[last]) : 1;
    if (last > first) {
      lines.insert(lines.end(), {from[first], from[first], to[first == 0 ? 0 : (first + last) / 2], 0});
    }
    lines.insert(lines.end(), {last > first ? std::nextafter(from[first], HUGE_VAL) : from[first],
                               from[first], to[last], slope});
  }
  return lines;
}

Operation DescribeMatching(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const PairedImage& paired = arguments.Paired("reference");
  const Array reference = UseVolumes("reference", paired, context);
  const auto points = static_cast<std::size_t>(arguments.NumberOr("points", images.repeatsQuirks ? 1 : 255));
  ImageFacts typed = images;
  if (images.repeatsQuirks) {
    if (paired.Type() != images.input) {
      throw ArgumentError("--itk-exact needs a reference of the image's own type");
    }
    typed.output = images.input;
    context.keepsType = true;
    return HistogramMatching(typed, {images.input, 256, points}, reference);
  }
  typed.output = FitsFloat(paired.Type()) ? images.output : PixelType::Float64;
  return QuantileMatching(typed, reference, "reference", points, arguments.Flag("above-mean"));
}

} // namespace

Operation QuantileMatching(const ImageFacts& images, const Array& reference, const std::string& name,
                           std::size_t points, bool isAboveMean) {
  const auto measure = [=, type = reference.host.format.type](const Surveyor& surveyor) {
    const std::vector<double> to = ExactQuantiles(surveyor, {type, 1}, points, isAboveMean);
    if (std::isnan(to[0])) {
      throw ArgumentError(name + " has no finite pixel");
    }
    return ExactLines(ExactQuantiles(surveyor, {images.input}, points, isAboveMean), to);
  };
  return Matching(images, {8, measure, {}}, &reference);
}

Operation HistogramMatching(const ImageFacts& images, const Parameters& parameters,
                            const std::variant<Array, PlainHistogram>& reference) {
  const auto* const given = std::get_if<PlainHistogram>(&reference);
  if (parameters.levels == 0 || std::max(parameters.levels, parameters.points) > kMostBins ||
      (given != nullptr && given->counts.empty())) {
    throw NotAccelerated("it has no levels, or more than 2^20 levels or points");
  }
  const auto measure = [=, histogram = given != nullptr ? std::optional(*given)
                                                        : std::nullopt](const Surveyor& surveyor) {
    const Profile target =
        histogram ? ProfileOf(*histogram, images.input)
                  : MeasureProfile(surveyor, {images.input, 1}, parameters, MatchedImage::Reference);
    return StockLines(MeasureProfile(surveyor, {images.input}, parameters, MatchedImage::Source), target,
                      parameters.points);
  };
  Survey survey{4, measure, {}};
  if (parameters.publish) {
    survey.review = [=](const Surveyor& surveyor) {
      MeasureProfile(surveyor, {images.output}, parameters, MatchedImage::Output);
    };
  }
  return Matching(images, std::move(survey), std::get_if<Array>(&reference));
}

std::vector<Step> MatchingSteps() {
  return {WithOutput("float, or double from 32-bit integers and double; the input's type with --itk-exact",
                     {"match-histogram",
                      "HistogramMatching",
                      "Gives the image the distribution of another's values",
                      Yields::Varies,
                      {Paired("reference", "The image to match, on any grid").ReadWhole(),
                       Integer("points", "How many quantiles are matched, beside the extremes")
                           .From(0, 4096)
                           .Otherwise("255, or 1 with --itk-exact"),
                       Flag("above-mean",
                            "Match only the pixels from the mean on, which leaves out a dark background; "
                            "always so with --itk-exact")},
                      DescribeMatching})};
}

} // namespace voxa::detail
