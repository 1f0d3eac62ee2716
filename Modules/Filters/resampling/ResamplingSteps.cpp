#include "Filters/resampling/ResamplingSteps.h"

#include <algorithm>
#include <cmath>

#include "Core/Matrices.h"
#include "Filters/Pairing.h"
#include "voxa/detail/filters/DiscreteGaussian.h"

namespace voxa::detail {
namespace {

constexpr double kLongestAxis = 1e9;
constexpr double kMostPixels = 0x1p48;

bool IsTiltedSlice(const Grid& images) {
  return images.dimension == 2 && std::abs(images.direction[2][2]) < 1 - 1e-9;
}

void RequireAxes(const std::string& name, int dimension, const Grid& images) {
  if (dimension != images.dimension) {
    throw ArgumentError(name + " has " + std::to_string(dimension) + " axes, but the image has " +
                        std::to_string(images.dimension));
  }
  if (IsTiltedSlice(images)) {
    throw ArgumentError(name + " cannot be used with a 2-D image that is tilted out of the x-y plane");
  }
}

/// The second image of this name. Throws ArgumentError unless it lies in a space of as many axes as the
/// input.
const SecondImage& OtherImage(const char* name, const ImageFacts& images, const Arguments& arguments) {
  RequireAxes(name, arguments.Image(name).grid.dimension, images);
  RequireAxes(name, images.dimension, arguments.Image(name).grid);
  return arguments.Image(name);
}

/// The direction and the outer corner stay. So does the extent, as nearly as a whole number of pixels allows.
Grid Rescaled(const ImageFacts& images, const Arguments& arguments) {
  const bool bySpacing = arguments.Has("spacing");
  const Triple wanted = arguments.PerAxis(bySpacing ? "spacing" : "size", images);
  Grid grid = images;
  for (int axis = 0; axis < images.dimension; ++axis) {
    const double extent = static_cast<double>(images.size[axis]) * images.spacing[axis];
    const double size = bySpacing ? std::max(std::round(extent / wanted[axis]), 1.0) : wanted[axis];
    if (size > kLongestAxis) {
      throw ArgumentError("spacing is too small: an axis would have more than a billion pixels");
    }
    grid.size[axis] = std::llround(size);
    grid.spacing[axis] = bySpacing ? wanted[axis] : extent / size;
    for (int row = 0; row < 3; ++row) {
      grid.origin[row] += images.direction[row][axis] * (grid.spacing[axis] - images.spacing[axis]) / 2;
    }
  }
  if (static_cast<double>(grid.size[0]) * static_cast<double>(grid.size[1]) *
          static_cast<double>(grid.size[2]) >
      kMostPixels) {
    throw ArgumentError(std::string(bySpacing ? "spacing is too small" : "size is too large") +
                        ": the result would have more than 2^48 pixels");
  }
  return grid;
}

/// Rounding the size can put the last pixel's centre on the image's far edge, or past it if there is only
/// one. Such a pixel is read just inside.
Triple LastIndexWithin(const ImageFacts& images, const Grid& grid) {
  constexpr double kInset = 1e-3; // Of an input pixel; far more than any rounding of positions.
  Triple last = kNoLastIndex;
  for (int axis = 0; axis < images.dimension; ++axis) {
    const double ratio = images.spacing[axis] / grid.spacing[axis];
    const double edge = static_cast<double>(images.size[axis]) * ratio - 0.5;
    const double inside = edge - std::min(kInset * ratio, 0.25);
    last[axis] = inside < static_cast<double>(grid.size[axis] - 1) ? inside : last[axis];
  }
  return last;
}

constexpr std::array kInterpolations = {Interpolation::Linear, Interpolation::Nearest, Interpolation::Cubic,
                                        Interpolation::Label, Interpolation::Sinc};

/// The finest of the axes' interpolations leads, and the others are exceptions to it.
void ChooseInterpolation(const ImageFacts& images, const Arguments& arguments, bool keepsLabels,
                         ResampleParameters& parameters) {
  if (!arguments.Has("interpolation")) {
    parameters.interpolation = keepsLabels ? Interpolation::Label : Interpolation::Linear;
    return;
  }
  const Extent choices = arguments.WholePerAxis("interpolation", images);
  std::vector<Interpolation> axes(images.dimension);
  std::transform(choices.begin(), choices.begin() + images.dimension, axes.begin(),
                 [](std::int64_t choice) { return kInterpolations.at(choice); });
  parameters.kernel.sumsToOne = !images.repeatsQuirks;
  parameters.interpolation = *std::max_element(axes.begin(), axes.end());
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (axes[axis] != parameters.interpolation) {
      const auto has = [&](Interpolation kind) {
        return axes[axis] == kind || parameters.interpolation == kind;
      };
      if (has(Interpolation::Label) && !has(Interpolation::Nearest)) {
        throw ArgumentError(
            "interpolation has label along one axis, and so needs label or nearest along the others");
      }
      if (has(Interpolation::Cubic) && has(Interpolation::Sinc)) {
        throw ArgumentError("interpolation cannot be cubic along one axis and lanczos along another");
      }
      parameters.exceptions[axis] = axes[axis];
    }
  }
}

bool Differ(const Matrix& a, const Matrix& b) {
  return !AreClose(a, b, 1e-6);
}

/// Refuses to turn an image but not the directions that its values stand for, and warns of a blank result.
void CheckMoves(const ImageFacts& images, const ResampleParameters& parameters, const Arguments& arguments,
                StepContext& context) {
  const std::vector<Move>& moves = parameters.mapping.moves;
  // Some formats state directions along the image's own axes, so turning those counts too.
  const bool turns = Differ(images.direction, parameters.grid.direction) ||
                     std::any_of(moves.begin(), moves.end(), [](const Move& move) {
                       return move.kind != Move::Kind::Affine || Differ(move.map.matrix, kIdentity);
                     });
  if (turns && !context.contents.orientedData.empty() && !arguments.Has("reduce") &&
      !arguments.Flag("no-reorient")) {
    throw ArgumentError("it would turn the image but not its " + context.contents.orientedData +
                        "; give --no-reorient if that is what you want");
  }
  if (MissesImage(images, parameters)) {
    context.warnings.emplace_back(
        "the new grid lies wholly outside the image, so every pixel is the fill value");
  }
}

/// For each of the input's axes, in its pixels: half of what an output pixel is longer than one of them. Only
/// a transform's affine parts count.
Triple AntialiasingSigmas(const ImageFacts& images, const ResampleParameters& parameters) {
  Triple squares{};
  for (int axis = 0; axis < images.dimension; ++axis) {
    const Matrix steps = ToPoint(parameters.grid).steps;
    Triple step = {steps[0][axis], steps[1][axis], steps[2][axis]};
    for (const Move& move : parameters.mapping.moves) {
      step = move.kind == Move::Kind::Affine ? Affine{move.map.matrix}(step) : step;
    }
    step = Affine{ToIndex(images).matrix}(step);
    std::transform(step.begin(), step.end(), squares.begin(), squares.begin(),
                   [](double part, double sum) { return sum + part * part; });
  }
  Triple sigmas{};
  for (int axis = 0; axis < images.dimension; ++axis) {
    sigmas[axis] =
        std::clamp((std::sqrt(squares[axis]) - 1) / 2, 0.0, static_cast<double>(images.size[axis]));
  }
  return sigmas;
}

/// Smooths the input first, which stays real until it has been resampled.
Operation ResampleSmoothed(const ImageFacts& images, const ResampleParameters& parameters,
                           const StepContext& context) {
  if (images.repeatsQuirks || parameters.interpolation == Interpolation::Label ||
      (context.contents.isLabels && parameters.interpolation == Interpolation::Nearest)) {
    throw ArgumentError(
        images.repeatsQuirks
            ? "--itk-exact has no antialias, since ITK's filter has none"
            : "antialias would blend the image's labels; give an interpolation if that is meant");
  }
  ImageFacts smoothed = images;
  smoothed.input = images.output;
  Operation operation(SampledGaussian(images, AntialiasingSigmas(images, parameters)));
  std::vector<Value> read = {operation.Last()};
  for (const Array& field : parameters.mapping.fields) {
    read.push_back(operation.AddSecondImage(field));
  }
  operation.Append(Resample(smoothed, parameters), read);
  return operation;
}

/// Has the step take the image's components, or else its series, for the classes. Gives the type of their
/// numbers.
PixelType JoinClasses(const Arguments& arguments, ResampleParameters& parameters, StepContext& context) {
  if (arguments.Flag("antialias") || parameters.interpolation > Interpolation::Linear) {
    throw ArgumentError("reduce takes only linear and nearest interpolation, and no antialias");
  }
  const std::vector<ChannelAxis>& channels = context.contents.channels;
  const bool hasComponents = std::any_of(channels.begin(), channels.end(),
                                         [](const ChannelAxis& axis) { return axis.holdsComponents; });
  parameters.classes = JoinChannels(hasComponents ? std::optional(true) : std::nullopt, context);
  const PixelType type = TypeOfClasses(parameters.classes);
  if (const double fill = arguments.Number("fill"); fill != AsStored(fill, type)) {
    throw ArgumentError("fill is " + FormatNumber(fill) + ", which is no value of " + TypeName(type));
  }
  context.givesLabels = true;
  return type;
}

Operation DescribeResample(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  constexpr std::array kGrids = {"spacing", "size", "like"};
  const auto grids =
      std::count_if(kGrids.begin(), kGrids.end(), [&](const char* name) { return arguments.Has(name); });
  if (grids > 1 || (grids == 0 && !arguments.Has("transform"))) {
    throw ArgumentError("give one of spacing, size and like, or a transform, or both");
  }
  const Grid grid = arguments.Has("like") ? OtherImage("like", images, arguments).grid
                    : grids == 1          ? Rescaled(images, arguments)
                                          : Grid(images);
  ResampleParameters parameters = Sampled(grid, images, arguments, context);
  if (arguments.Has("spacing") && !images.repeatsQuirks) {
    parameters.lastIndex = LastIndexWithin(images, grid);
  }
  ImageFacts source = images;
  if (arguments.Has("transform")) {
    parameters.mapping = arguments.Transform("transform");
    if (parameters.mapping.dimension != 0) {
      RequireAxes("transform", parameters.mapping.dimension, images);
    }
  } else if (IsTiltedSlice(images)) {
    // It is rescaled within its own plane.
    source.direction = kIdentity;
    parameters.grid = Rescaled(source, arguments);
  }
  CheckMoves(source, parameters, arguments, context);
  if (arguments.Has("reduce")) {
    source.output = JoinClasses(arguments, parameters, context);
  }
  Operation operation = arguments.Flag("antialias") ? ResampleSmoothed(source, parameters, context)
                                                    : Resample(source, parameters);
  operation.grid = grid;
  return operation;
}

Operation DescribeWarp(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const SecondImage& field = OtherImage("field", images, arguments);
  const PixelFormat format = field.pixels.host.format;
  if (Traits(format.type).isInteger || format.components != images.dimension) {
    throw ArgumentError("field must have a real component for each axis");
  }
  ResampleParameters parameters = Sampled(field.grid, images, arguments, context);
  parameters.mapping.Add(Move::Kind::AlignedField, field);
  CheckMoves(images, parameters, arguments, context);
  return Warp(images, parameters);
}

} // namespace

const SecondImage& FixedImage(const ImageFacts& images, const Arguments& arguments) {
  const SecondImage& fixed = OtherImage("fixed", images, arguments);
  if (fixed.pixels.host.format.components != 1) {
    throw ArgumentError("fixed must have one value a pixel");
  }
  return fixed;
}

std::vector<Parameter> SamplingParameters() {
  const Declared interpolation = Choice("interpolation",
                                        "Nearest and label copy values, and the others blend them; one, or "
                                        "one for each of the input's axes",
                                        {"linear", "nearest", "cubic", "label", "lanczos"})
                                     .PerAxis()
                                     .Otherwise("label for an image that says it is labels, else linear");
  const Declared fill =
      Real("fill", "The value outside the image; may be NaN for real pixels").In(kValues).OrNaN().Default(0);
  return {interpolation, fill};
}

ResampleParameters Sampled(const Grid& grid, const ImageFacts& images, const Arguments& arguments,
                           const StepContext& context) {
  const double fill = arguments.Number("fill");
  // The pixels of a wide type may have been narrowed, and with ITK's bits they stay so.
  const PixelTraits& type = images.repeatsQuirks ? Traits(images.output) : context.stored;
  if (fill < std::max(type.lowest, context.stored.lowest) || fill > type.highest) {
    throw ArgumentError("fill is " + FormatNumber(fill) + ", which is no value of " +
                        (images.repeatsQuirks ? TypeName(images.output) : type.name));
  }
  ResampleParameters parameters{grid, {}, Interpolation::Linear, AsStored(fill, images.output)};
  ChooseInterpolation(images, arguments,
                      context.contents.isLabels && !images.repeatsQuirks && !arguments.Has("reduce"),
                      parameters);
  return parameters;
}

bool OnlyPicksPixels(const Arguments& arguments, bool keepsLabels) {
  if (!arguments.Has("interpolation")) {
    return keepsLabels;
  }
  const std::vector<double>& choices = arguments.List("interpolation");
  return std::all_of(choices.begin(), choices.end(), [](double choice) {
    const Interpolation interpolation = kInterpolations.at(std::lround(choice));
    return interpolation == Interpolation::Nearest || interpolation == Interpolation::Label;
  });
}

std::vector<Step> ResamplingSteps() {
  using Kind = Parameter::Kind;
  const std::vector<Parameter> sampling = SamplingParameters();
  const Declared keepsComponents =
      Flag("no-reorient", "Move vectors, tensors and diffusion data without turning them");
  const char* const same = "the input's";
  std::vector<Step> steps = {
      {"resample",
       "Resample",
       "The image on another grid, or moved by a transform",
       Yields::Rounded,
       {Real("spacing", "The new spacing").PerAxis().In(kPhysical).Above(0).Otherwise(same),
        Integer("size", "The new size").PerAxis().In(kPixels).From(1, kLongestAxis).Otherwise(same),
        Declared(Kind::Grid, "like", "An image whose grid to take").Otherwise(same),
        Declared(Kind::Transform, "transform",
                 "From output points to input points, in LPS. Of several, the first acts first")
            .Otherwise("none"),
        sampling[0], sampling[1], keepsComponents,
        Flag("antialias", "Smooth first, along the axes that become coarser"),
        Choice("reduce", "Give the number of the greatest component or volume, as for class probabilities",
               {"argmax"})
            .Otherwise("none")},
       DescribeResample},
      {"warp",
       "Warp",
       "The image where a displacement field points, on the field's grid",
       Yields::Rounded,
       {Declared(Kind::Image, "field", "Displacements in physical units, in LPS"), sampling[0], sampling[1],
        keepsComponents},
       DescribeWarp}};
  steps.front().joinsWith = "reduce";
  for (Step& step : steps) {
    step.regrids = true;
  }
  return steps;
}

} // namespace voxa::detail
