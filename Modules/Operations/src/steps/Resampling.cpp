#include "voxa/detail/operations/Resampling.h"

#include <algorithm>
#include <cmath>

#include "steps/Groups.h"
#include "voxa/detail/operations/Demons.h"

namespace voxa::detail {
namespace {

constexpr double kLongestAxis = 1e9;

bool IsTiltedSlice(const ImageFacts& images) {
  return images.dimension == 2 && std::abs(images.direction[2][2]) < 1 - 1e-9;
}

void RequireAxes(const std::string& name, int dimension, const ImageFacts& images) {
  if (dimension != images.dimension) {
    throw ArgumentError(name + " has " + std::to_string(dimension) + " axes, but the image has " +
                        std::to_string(images.dimension));
  }
  if (IsTiltedSlice(images)) {
    throw ArgumentError(name + " cannot be used with a 2-D image that is tilted out of the x-y plane");
  }
}

const PlacedVolume& Other(const std::string& name, const ImageFacts& images, const Arguments& arguments) {
  RequireAxes(name, arguments.Image(name).facts.dimension, images);
  RequireAxes(name, images.dimension, arguments.Image(name).facts);
  return arguments.Image(name);
}

/// The direction and the outer corner stay. So does the extent, as nearly as a whole number of pixels allows.
ImageFacts Rescaled(const ImageFacts& images, const Arguments& arguments) {
  const bool bySpacing = arguments.Has("spacing");
  const Triple wanted = arguments.PerAxis(bySpacing ? "spacing" : "size", images);
  ImageFacts grid = images;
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
  return grid;
}

ResampleParameters Sampled(const ImageFacts& grid, const ImageFacts& images, const Arguments& arguments) {
  const double fill = arguments.Number("fill");
  if (fill < Traits(images.input).lowest || fill > Traits(images.input).highest) {
    throw ArgumentError("fill is " + FormatNumber(fill) + ", which is no value of " + TypeName(images.input));
  }
  constexpr std::array kChoices = {Interpolation::Linear, Interpolation::Nearest, Interpolation::Cubic};
  return {
      grid, {}, kChoices.at(std::lround(arguments.Number("interpolation"))), AsStored(fill, images.output)};
}

Operation DescribeResample(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  constexpr std::array kGrids = {"spacing", "size", "like"};
  const auto grids =
      std::count_if(kGrids.begin(), kGrids.end(), [&](const char* name) { return arguments.Has(name); });
  if (grids > 1 || (grids == 0 && !arguments.Has("transform"))) {
    throw ArgumentError("give one of spacing, size and like, or a transform, or both");
  }
  const ImageFacts grid = arguments.Has("like") ? Other("like", images, arguments).facts
                          : grids == 1          ? Rescaled(images, arguments)
                                                : images;
  ResampleParameters parameters = Sampled(grid, images, arguments);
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
  Operation operation = Resample(source, parameters);
  operation.grid = grid;
  return operation;
}

Operation DescribeWarp(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  const PlacedVolume& field = Other("field", images, arguments);
  const PixelFormat format = field.pixels.host.format;
  if (Traits(format.type).isInteger || format.components != images.dimension) {
    throw ArgumentError("field must have a real component for each axis");
  }
  ResampleParameters parameters = Sampled(field.facts, images, arguments);
  parameters.mapping.Add(Move::Kind::AlignedField, field);
  return Warp(images, parameters);
}

Operation DescribeDemons(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  const PlacedVolume& fixed = Other("fixed", images, arguments);
  if (fixed.pixels.host.format.components != 1) {
    throw ArgumentError("fixed must have one value a pixel");
  }
  const auto sigma = [&](const char* name) {
    const Triple values = arguments.PerAxis(name, images);
    return values == Triple{} ? std::nullopt : std::optional(values);
  };
  DemonsParameters parameters{
      images,         fixed.facts,          fixed.pixels.host.format.type, fixed.facts.Bounds(),
      sigma("sigma"), sigma("update-sigma")};
  parameters.usesMovingGradient = arguments.Flag("moving-gradient");
  return Demons(parameters, fixed.pixels, std::nullopt, std::llround(arguments.Number("iterations")));
}

} // namespace

std::vector<Step> ResamplingSteps() {
  using Kind = Parameter::Kind;
  const Declared interpolation =
      Choice("interpolation", "Use nearest for labels", {"linear", "nearest", "cubic"});
  const Declared fill =
      Real("fill", "The value outside the image; may be NaN for real pixels").In(kValues).OrNaN().Default(0);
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
        Declared(Kind::Transform, "transform", "From output points to input points, in LPS")
            .Otherwise("none"),
        interpolation, fill, keepsComponents},
       DescribeResample},
      {"warp",
       "Warp",
       "The image where a displacement field points, on the field's grid",
       Yields::Rounded,
       {Declared(Kind::Image, "field", "Displacements in physical units, in LPS"), interpolation, fill,
        keepsComponents},
       DescribeWarp},
      {"demons",
       "DemonsRegistration",
       "The displacement field that warps the image onto a fixed one",
       Yields::Float,
       {Declared(Kind::Image, "fixed", "The image to match, whose grid the field takes"),
        Integer("iterations", "How many").From(0, 1e9).Default(10),
        Real("sigma", "Smooths the field; 0 for not at all").PerAxis().In(kPixels).From(0, 25).Default(1),
        Real("update-sigma", "Smooths each update likewise").PerAxis().In(kPixels).From(0, 25).Default(0),
        Flag("moving-gradient", "Follow the gradient of the moving image, not of the fixed one")},
       DescribeDemons,
       Components::Displacement}};
  for (Step& step : steps) {
    step.regrids = true;
  }
  return steps;
}

} // namespace voxa::detail
