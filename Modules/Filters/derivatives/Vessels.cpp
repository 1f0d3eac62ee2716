#include "voxa/detail/filters/Vessels.h"

#include <algorithm>
#include <cmath>

#include "Engines/hessian/Spectrum.h"
#include "Filters/StepParts.h"
#include "Filters/smoothing/GaussianPass.h"

namespace voxa::detail {
namespace {

Spectrum SpectrumFor(const ImageFacts& images, Spectrum::Kind kind) {
  Spectrum spectrum;
  spectrum.kind = kind;
  spectrum.dimension = images.dimension;
  spectrum.gains.assign(images.dimension * (images.dimension + 1) / 2, 1);
  spectrum.arithmetic = images.output == PixelType::Float32 ? PixelType::Float32 : PixelType::Float64;
  return spectrum;
}

Spectrum SpectrumFor(const ImageFacts& images, const ShapeMeasure& measure) {
  if (measure.objectDimension < 0 || measure.objectDimension >= images.dimension) {
    throw Error("the object's dimension must be lower than the image's");
  }
  Spectrum spectrum =
      SpectrumFor(images, measure.isSato ? Spectrum::Kind::Lines : Spectrum::Kind::Objectness);
  spectrum.alpha = measure.alpha;
  spectrum.beta = measure.beta;
  spectrum.gamma = measure.gamma;
  spectrum.objectDimension = measure.objectDimension;
  spectrum.isBright = measure.isBright;
  spectrum.isScaled = measure.isScaled;
  return spectrum;
}

/// Adds the passes that give each entry of the input's Hessian, and sets the gains that make those per
/// physical unit. The last axis comes first, so that the CPU holds only its three results whole, and the
/// entries a slab at a time.
std::vector<Value> AddHessian(Graph& graph, const ImageFacts& images, double sigma, bool normalizes,
                              std::vector<double>& gains) {
  const int last = images.dimension - 1;
  if (!graph.nodes.empty()) {
    graph.BeginPhase();
  }
  std::array<Value, 3> alongLast{};
  for (int order = 0; order < 3; ++order) {
    alongLast[order] = AddGaussianPass(graph, 0, images, {last, order, sigma, normalizes}, false);
  }
  graph.BeginPhase();
  std::vector<Value> entries;
  for (int row = 0; row <= last; ++row) {
    for (int column = row; column <= last; ++column) {
      const auto orderAlong = [&](int axis) { return (row == axis ? 1 : 0) + (column == axis ? 1 : 0); };
      Value value = alongLast[orderAlong(last)];
      for (int axis = last - 1; axis >= 0; --axis) {
        value = AddGaussianPass(graph, value, images, {axis, orderAlong(axis), sigma, normalizes}, axis == 0);
      }
      gains[entries.size()] = 1 / (images.spacing[row] * images.spacing[column]);
      entries.push_back(value);
    }
  }
  return entries;
}

Operation DescribeEigenvalues(const ImageFacts& images, const Arguments& arguments,
                              StepContext& /*context*/) {
  Spectrum spectrum = SpectrumFor(
      images, arguments.Flag("by-magnitude") ? Spectrum::Kind::ByMagnitude : Spectrum::Kind::ByValue);
  Operation operation(images.input);
  const std::vector<Value> entries =
      AddHessian(operation, images, arguments.Number("sigma"), arguments.Flag("normalize"), spectrum.gains);
  operation.Add(spectrum, entries, {images.output, images.dimension});
  return operation;
}

Operation DescribeVesselness(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  constexpr std::size_t kMostScales = 100;
  // In one slice of a volume, a vessel is a line, and would otherwise count as a plate.
  ImageFacts flattened = images;
  flattened.dimension = images.size[2] == 1 ? 2 : images.dimension;
  const double finest =
      *std::min_element(images.spacing.begin(), images.spacing.begin() + flattened.dimension);
  const std::vector<double> sigmas =
      arguments.Has("sigmas") ? arguments.List("sigmas") : std::vector{finest, 2 * finest, 3 * finest};
  if (sigmas.size() > kMostScales) {
    throw ArgumentError("sigmas has " + std::to_string(sigmas.size()) + " values, but the limit is " +
                        std::to_string(kMostScales));
  }
  const double widest = *std::max_element(sigmas.begin(), sigmas.end());
  RequireModerateSigma("sigmas", {widest, widest, widest}, flattened);

  const ShapeMeasure usual{false, arguments.Number("alpha"), arguments.Number("beta"), 0,
                           1,     !arguments.Flag("dark"),   images.repeatsQuirks};
  const auto plan = [=](const Findings& gamma) {
    ShapeMeasure measure = usual;
    measure.gamma = gamma[0];
    return MeasureShapeAtScales(flattened, measure, sigmas, 0);
  };
  if (arguments.Has("gamma") || images.repeatsQuirks) {
    return plan({arguments.NumberOr("gamma", ShapeMeasure().gamma)});
  }
  // At its best scale, a tube's Hessian has a norm of about a third of its contrast.
  const auto measure = [type = images.input](const Surveyor& surveyor) {
    Sample finite{type};
    finite.skipsInfinities = true;
    const Moments moments = surveyor({finite, {}, false}).moments;
    return Findings{moments.least < moments.greatest ? moments.greatest / 10 - moments.least / 10 : 1};
  };
  return Surveying({0, measure, plan}, {1});
}

} // namespace

Operation MeasureShape(const ImageFacts& images, const ShapeMeasure& measure) {
  const Spectrum spectrum = SpectrumFor(images, measure);
  Operation operation(Graph({images.input, static_cast<int>(spectrum.gains.size())}));
  operation.Add(spectrum, {0}, {images.output});
  return operation;
}

Operation MeasureShapeAtScales(const ImageFacts& images, const ShapeMeasure& measure,
                               const std::vector<double>& sigmas, double floor) {
  if (sigmas.empty()) {
    throw NotAccelerated("it has no scales");
  }
  Spectrum spectrum = SpectrumFor(images, measure);
  spectrum.floor = floor;
  Operation operation(images.input);
  std::optional<Value> best;
  for (const double sigma : sigmas) {
    std::vector<Value> inputs = AddHessian(operation, images, sigma, true, spectrum.gains);
    if (best) {
      inputs.push_back(*best);
    }
    best = operation.Add(spectrum, inputs, {images.output});
  }
  return operation;
}

std::vector<double> SigmaSteps(double least, double greatest, unsigned int count, bool isLogarithmic) {
  const double first = isLogarithmic ? std::log(least) : least;
  const double step =
      std::max(1e-10, ((isLogarithmic ? std::log(greatest) : greatest) - first) / std::max(count - 1, 1U));
  std::vector<double> sigmas(count, least);
  for (unsigned int level = 0; level < count && count > 1; ++level) {
    sigmas[level] = isLogarithmic ? std::exp(first + step * level) : first + step * level;
  }
  return sigmas;
}

std::vector<Step> VesselSteps() {
  return {
      {"hessian-eigenvalues",
       "",
       "The eigenvalues of the smoothed image's Hessian, the least first",
       Yields::Float,
       {Sigma(), Flag("normalize", "Multiply them by sigma^2, to compare scales"),
        Flag("by-magnitude", "Order them by their magnitudes")},
       DescribeEigenvalues,
       Components::List},
      {"vesselness",
       "MultiScaleHessianBasedMeasure",
       "Frangi's measure of tubes, from 0 to 1, at the best of several scales",
       Yields::Float,
       {Real("sigmas", "The scales, each near the radius of the tubes that it finds")
            .List()
            .In(kPhysical)
            .Above(0)
            .Otherwise("1, 2 and 3 times the finest spacing"),
        Real("alpha", "The lower it is, the more plates count too").Above(0).Default(0.5),
        Real("beta", "The higher it is, the more blobs count too").Above(0).Default(0.5),
        Real("gamma", "Weaker structure than this counts as noise")
            .In(kValues)
            .Above(0)
            .Otherwise("a tenth of the image's range, or 5 with --itk-exact"),
        Flag("dark", "Find dark tubes, not bright ones")},
       DescribeVesselness},
  };
}

} // namespace voxa::detail
