#include <algorithm>
#include <cmath>

#include "Filters/Pairing.h"
#include "Filters/registration/Pyramid.h"
#include "Filters/registration/Registration.h"
#include "Filters/registration/Syn.h"
#include "Filters/resampling/ResamplingSteps.h"

namespace voxa::detail {
namespace {

using Settings = RegistrationSettings;

std::vector<Settings::Level> LevelsOf(const Arguments& arguments, bool isSyn) {
  std::vector<Settings::Level> levels = UsualLevels(isSyn);
  if (arguments.Has("iterations")) {
    const std::vector<double>& counts = arguments.List("iterations");
    if (counts.empty() || counts.size() > kMostLevels) {
      throw ArgumentError("iterations must have from 1 to " + std::to_string(kMostLevels) + " levels");
    }
    levels.clear();
    for (const double count : counts) {
      levels.push_back({std::int64_t{1} << (counts.size() - 1 - levels.size()), std::llround(count)});
    }
  }
  if (arguments.Has("shrink")) {
    const std::vector<double>& factors = arguments.List("shrink");
    if (factors.size() != levels.size()) {
      throw ArgumentError("shrink has " + std::to_string(factors.size()) + " levels, but iterations has " +
                          std::to_string(levels.size()));
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
      levels[level].shrink = std::llround(factors[level]);
    }
  }
  return levels;
}

Settings SettingsOf(const ImageFacts& images, const Arguments& arguments) {
  const auto model = static_cast<Settings::Model>(arguments.Number("model"));
  const bool isSyn = model == Settings::Model::Syn;
  const MetricKind usual = isSyn ? MetricKind::NeighbourhoodCorrelation : MetricKind::MutualInformation;
  return {model, static_cast<Settings::Start>(arguments.Number("start")),
          static_cast<MetricKind>(arguments.NumberOr("metric", static_cast<double>(usual))),
          arguments.Radius(images), LevelsOf(arguments, isSyn)};
}

void RequireRegistrable(const std::string& name, const Grid& grid) {
  if (*std::min_element(grid.size.begin(), grid.size.begin() + grid.dimension) < Syn::kLeastSize) {
    throw ArgumentError(name + " has fewer than 4 pixels along an axis");
  }
}

/// In resamplings of the fixed image.
double CountPasses(const Settings& settings, const Grid& grid) {
  constexpr double kLinearPixels = 5e8; // The linear stages take a bounded number of points.
  double passes = 40 + kLinearPixels / static_cast<double>(grid.Bounds().Pixels());
  for (const auto& [shrink, iterations] : settings.levels) {
    const bool isDense =
        settings.model == Settings::Model::Syn || settings.metric == MetricKind::NeighbourhoodCorrelation;
    passes += isDense ? 60 * static_cast<double>(iterations) / std::pow(shrink, grid.dimension) : 0;
  }
  return passes;
}

Operation DescribeRegistration(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const SecondImage& fixed = FixedImage(images, arguments);
  const std::vector<ChannelAxis>& channels = context.contents.channels;
  if (std::any_of(channels.begin(), channels.end(), [](const ChannelAxis& axis) { return axis.size > 1; })) {
    throw ArgumentError("the image has several volumes or components; register one, and resample the rest");
  }
  RequireRegistrable("the image", images);
  RequireRegistrable("fixed", fixed.grid);
  const Settings settings = SettingsOf(images, arguments);
  if (settings.start != Settings::Start::Centres && MissesImage(images, {fixed.grid, {}})) {
    throw ArgumentError(
        "the images do not overlap where their headers put them; set start to centres to ignore that");
  }
  const ResampleParameters sampling = Sampled(fixed.grid, images, arguments, context);
  Operation guess = Resample(images, sampling);
  std::optional<Grid> maskGrid;
  if (arguments.Has("mask")) {
    maskGrid = arguments.Paired("mask").grid;
    if (maskGrid->dimension != images.dimension) {
      throw ArgumentError("mask has " + std::to_string(maskGrid->dimension) + " axes, but the image has " +
                          std::to_string(images.dimension));
    }
    guess.AddSecondImage(UseVolumes("mask", arguments.Paired("mask"), context));
  }
  guess.AddSecondImage(fixed.pixels);

  const auto found = std::make_shared<Alignment>();
  context.alignment = found;
  const auto run = [=](Workspace& workspace) {
    std::vector<Array> inputs = workspace.Inputs();
    for (Array& input : inputs) {
      workspace.GetExecutor().Place(input);
    }
    MaskedImage target{{sampling.grid, inputs.back()}};
    if (maskGrid) {
      target.mask = {*maskGrid, inputs[1]};
    }
    *found = Register(workspace, target, {images, inputs[0]}, settings);
    ResampleParameters parameters = sampling;
    parameters.mapping = found->Forward();
    const Operation resampling = Resample(images, parameters);
    workspace.Finish(resampling, resampling.InputsWith(inputs[0]));
    for (Array& field : found->fields) {
      field.device = nullptr;
    }
  };
  return Proceeding(std::move(guess), {CountPasses(settings, fixed.grid), run, true});
}

} // namespace

std::vector<Step> RegistrationSteps() {
  Step step{"register",
            "",
            "Aligns the image with a fixed one, and gives it on that one's grid",
            Yields::Rounded,
            {Declared(Parameter::Kind::Image, "fixed", "The image to align with"),
             Choice("model", "Each starts from the result of the one before", {"rigid", "affine", "syn"})
                 .Default(2),
             Choice("metric", "For the model's own stage", {"mattes", "cc", "correlation", "mean-squares"})
                 .Otherwise("cc for syn, else mattes"),
             Paired("mask", "In the fixed image's space; only where it is neither 0 nor NaN is compared")
                 .ReadWhole()
                 .Otherwise("all"),
             Integer("iterations", "The most on each level of that stage, from coarse to fine")
                 .List()
                 .From(0, 100000)
                 .Otherwise("100,70,50,20 for syn, else 200,200,100,50"),
             Integer("shrink", "How many times longer each level's pixels are")
                 .List()
                 .From(1, 4096)
                 .Otherwise("1 for the last, and twice that for each before"),
             Integer("radius", "Of the window of cc").PerAxis().In(kPixels).From(1, 32).Default(4),
             Choice("start",
                    "Search tries several places; centres also if the images lie apart; headers tries none",
                    {"search", "centres", "headers"})},
            DescribeRegistration};
  const std::vector<Parameter> sampling = SamplingParameters();
  step.parameters.insert(step.parameters.end(), sampling.begin(), sampling.end());
  step.regrids = true;
  return {step};
}

} // namespace voxa::detail
