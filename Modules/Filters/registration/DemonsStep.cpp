#include <cmath>

#include "Filters/pointwise/Formulas.h"
#include "Filters/registration/Pyramid.h"
#include "Filters/resampling/ResamplingSteps.h"
#include "Filters/statistics/QuantileMatching.h"
#include "voxa/detail/Workspace.h"
#include "voxa/detail/filters/Demons.h"

namespace voxa::detail {
namespace {

/// The parameters for these two images. An operation's graph is one iteration, of the moving image, the fixed
/// image and the field.
Operation DemonsBetween(DemonsParameters parameters, const SecondImage& moving, const SecondImage& fixed,
                        std::uint64_t iterations) {
  parameters.moving = {moving.grid, moving.pixels.host.format.type, PixelType::Float32,
                       parameters.moving.repeatsQuirks};
  parameters.fixed = fixed.grid;
  parameters.fixedType = fixed.pixels.host.format.type;
  parameters.box = fixed.grid.Bounds();
  return Demons(parameters, fixed.pixels, std::nullopt, iterations);
}

/// With the fixed image's distribution of values. The background would otherwise take most of the quantiles.
Array Matched(Workspace& workspace, ImageFacts images, const Array& moving, const Array& fixed) {
  constexpr std::size_t kPoints = 7;
  images.output = RealType(CommonType(images.input, fixed.host.format.type));
  const Survey survey = QuantileMatching(images, fixed, "demons: fixed", kPoints, true).survey.value();
  return workspace.Step(survey.plan(survey.measure(workspace.Survey({moving, fixed}))), {moving})[0];
}

SecondImage AtSpacing(Executor& executor, const SecondImage& image, double spacing) {
  const Grid grid = Coarsened(image.grid, spacing);
  return grid.size == image.grid.size
             ? image
             : SecondImage{grid, OnGrid(executor, Smoothed(executor, image, FinestSpacing(grid) / 2), grid)};
}

Operation DescribeDemons(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const SecondImage& fixed = FixedImage(images, arguments);
  if (MissesImage(images, {fixed.grid, {}})) {
    context.warnings.emplace_back("fixed lies wholly outside the image, so the field is 0");
  }
  const auto sigma = [&](const char* name) {
    const Triple values = arguments.PerAxis(name, images);
    return values == Triple{} ? std::nullopt : std::optional(values);
  };
  DemonsParameters parameters{images, {}, {}, {}, sigma("sigma"), sigma("update-sigma")};
  parameters.usesMovingGradient = arguments.Flag("moving-gradient");
  if (arguments.Flag("diffeomorphic")) {
    using Gradient = SymmetricDemons::Gradient;
    parameters.symmetric = {parameters.usesMovingGradient ? Gradient::WarpedMoving : Gradient::Symmetric,
                            SymmetricDemons::Update::Exponential};
  }
  const auto iterations = static_cast<std::uint64_t>(arguments.Number("iterations"));
  const auto levels = static_cast<int>(arguments.Number("levels"));
  const bool matches = !arguments.Flag("no-matching") && !images.repeatsQuirks;
  Operation plain =
      DemonsBetween(parameters, {images, {{{images.input}, images.Bounds()}}}, fixed, iterations);
  if (levels == 1 && !matches) {
    return plain;
  }

  const auto run = [=, grid = fixed.grid](Workspace& workspace) {
    Executor& executor = workspace.GetExecutor();
    std::array<SecondImage, 2> pair = {{{images, workspace.Inputs()[0]}, {grid, workspace.Inputs()[1]}}};
    executor.Place(pair[0].pixels);
    executor.Place(pair[1].pixels);
    pair[0].pixels = matches ? Matched(workspace, images, pair[0].pixels, pair[1].pixels) : pair[0].pixels;
    SecondImage field;
    for (int level = levels - 1; level >= 0; --level) {
      const double spacing = level == 0 ? 0 : std::ldexp(FinestSpacing(grid), level);
      const SecondImage moving = AtSpacing(executor, pair[0], spacing);
      const SecondImage target = AtSpacing(executor, pair[1], spacing);
      field = {target.grid, level == levels - 1 ? ZeroField(executor, target.grid, target.pixels)
                                                : OnGrid(executor, field, target.grid)};
      const Operation iteration = DemonsBetween(parameters, moving, target, iterations);
      for (std::uint64_t done = 0; done < iterations; ++done) {
        field.pixels = workspace.Step(iteration, {moving.pixels, target.pixels, field.pixels})[0];
      }
    }
    executor.Await(field.pixels);
    workspace.Finish(Copying(field.pixels.host.format), {field.pixels});
  };
  Operation guess = Displacements(images, fixed.grid, {});
  guess.AddSecondImage(fixed.pixels);
  return Proceeding(std::move(guess), {8 + 5 * static_cast<double>(iterations), run, true});
}

} // namespace

std::vector<Step> DemonsSteps() {
  Step step{
      "demons",
      "DemonsRegistration",
      "The displacement field that warps the image onto a fixed one",
      Yields::Float,
      {Declared(Parameter::Kind::Image, "fixed", "The image to match, whose grid the field takes"),
       Integer("iterations", "How many, on each level").From(0, 1e9).Default(10),
       Integer("levels", "Each before the last has pixels twice as long, and finds larger shifts")
           .From(1, kMostLevels)
           .Default(1),
       Real("sigma", "Smooths the field; 0 for not at all").PerAxis().In(kPixels).From(0, 25).Default(1),
       Real("update-sigma", "Smooths each update likewise").PerAxis().In(kPixels).From(0, 25).Default(0),
       Flag("diffeomorphic", "Compose the updates, so that the field does not fold"),
       Flag("moving-gradient", "Follow the gradient of the moving image alone"),
       Flag("no-matching",
            "Do not give the image the fixed one's histogram first; always so with --itk-exact")},
      DescribeDemons,
      Components::Displacement};
  step.regrids = true;
  return {step};
}

} // namespace voxa::detail
