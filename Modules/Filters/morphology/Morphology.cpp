#include "voxa/detail/filters/Morphology.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "Engines/distance/Distance.h"
#include "Filters/StepParts.h"
#include "Filters/morphology/Elements.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {

Operation GreyMorphology(const ImageFacts& images, Morph morph, const Element& element, double boundary) {
  Operation operation(images.input);
  AddElement(operation, {morph == Morph::Dilate, boundary, {}}, element, images.size);
  AddConversion(operation, images.output);
  return operation;
}

Operation GreyPair(const ImageFacts& images, Morph first, const Element& element, bool hasSafeBorder) {
  const auto extremum = [&](bool isGreatest) {
    return Extremum{
        isGreatest, isGreatest ? Traits(images.input).lowest : Traits(images.input).highest, {{}}};
  };
  const bool dilatesFirst = first == Morph::Dilate;
  const Extent border = hasSafeBorder ? element.radius : Extent{};
  const Extent size = Grow(images.Bounds(), border).size;
  Operation operation(images.input);
  if (hasSafeBorder) {
    operation.Add(extremum(dilatesFirst), {0}, {images.input});
  }
  AddElement(operation, extremum(dilatesFirst), element, size);
  AddElement(operation, extremum(!dilatesFirst), element, size);
  for (Node& node : operation.nodes) {
    std::transform(border.begin(), border.end(), node.margin.begin(), node.margin.begin(), std::plus());
  }
  AddConversion(operation, images.output);
  return operation;
}

Operation BinaryMorphology(const ImageFacts& images, Morph morph, Element element, double foreground,
                           double background, bool boundaryIsForeground) {
  if (images.input != images.output) {
    throw NotAccelerated(
        "its input and output pixel types differ, and stock ITK mixes them when it compares labels");
  }
  Operation operation(images.input);
  AddThreshold(operation, {foreground, foreground, 1, 0}, PixelType::UInt8);
  std::reverse(element.members.begin(), element.members.end());
  AddElement(operation, {morph == Morph::Dilate, boundaryIsForeground ? 1.0 : 0.0, {}}, element, images.size);
  operation.Add(Relabel{Relabel::Kind::OneLabel, foreground, background}, {0, operation.Last()},
                {images.input});
  return operation;
}

Operation MaskMorphology(const ImageFacts& images, Morph morph, const Element& element, double background) {
  Operation operation(images.input);
  const double lowest = Traits(images.input).lowest;
  if (morph == Morph::Erode) {
    AddThreshold(operation, {0, 0, 0, 1}, PixelType::UInt8);
  } else if (lowest != 0) {
    operation.Add(Relabel{Relabel::Kind::LowerZero}, {0}, {images.input});
  }
  AddElement(operation, {morph == Morph::Dilate, morph == Morph::Dilate ? lowest : 1, {}}, element,
             images.size);
  const Relabel::Kind kind = morph == Morph::Dilate ? Relabel::Kind::FillZero : Relabel::Kind::KeepMasked;
  operation.Add(Relabel{kind, 0, background}, {0, operation.Last()}, {images.input});
  return operation;
}

Operation SignedDistance(const ImageFacts& images, const DistanceParameters& parameters) {
  if (Traits(images.output).isInteger) {
    throw NotAccelerated("stock ITK truncates the spacing, and overflows, in an integer output");
  }
  if (*std::max_element(images.size.begin(), images.size.end()) > Envelope::kLongestLine) {
    throw NotAccelerated("the image has more than 65535 pixels along an axis");
  }
  const auto spacing = [&](int axis) { return parameters.useImageSpacing ? images.NonZeroSpacing(axis) : 1; };
  Operation operation = SingleNode(images, BorderDistance{parameters.background, spacing(0)});
  for (int axis = 1; axis < images.dimension; ++axis) {
    const bool isLast = axis + 1 == images.dimension;
    operation.Add(Envelope{axis, spacing(axis), isLast, isLast && !parameters.isSquared,
                           isLast && parameters.insideIsPositive, isLast && !images.repeatsQuirks},
                  {operation.Last()}, {images.output});
  }
  return operation;
}

namespace {

enum class Shape { Ball, Box, Cross };

/// How far a row of the shape reaches along x; negative if the row has no members.
std::int64_t ReachOfRow(Shape shape, const Extent& radius, std::int64_t y, std::int64_t z) {
  if (shape == Shape::Cross) {
    return y == 0 && z == 0 ? radius[0] : y == 0 || z == 0 ? 0 : -1;
  }
  const auto half = [&](int axis) { return static_cast<double>(radius[axis]) + 0.5; };
  const double left =
      1 - std::pow(static_cast<double>(y) / half(1), 2) - std::pow(static_cast<double>(z) / half(2), 2);
  return left < 0 ? -1 : static_cast<std::int64_t>(half(0) * std::sqrt(left));
}

/// The shapes of itk::FlatStructuringElement, whose ball reaches half a pixel beyond the radius. What reaches
/// further than the image is long can change nothing, and is cut off, unless `isKeptWhole`.
Element MakeElement(const ImageFacts& images, const Arguments& arguments, bool isKeptWhole = false) {
  const auto shape = static_cast<Shape>(arguments.Number("shape"));
  const Extent radius = arguments.Radius(images);
  Element element{radius, {}};
  for (int axis = 0; axis < 3 && !isKeptWhole; ++axis) {
    element.radius[axis] = std::min(radius[axis], images.size[axis]);
  }
  const auto [x, y, z] = element.radius;
  element.isWholeWindow = shape == Shape::Box || ReachOfRow(shape, radius, y, z) >= x;
  if (element.isWholeWindow) {
    return element;
  }
  if (WindowPixels(element.radius) > 0x1p27) {
    throw ArgumentError(
        "radius is too large for this shape: its window would have more than 134217728 pixels");
  }
  element.members.resize(static_cast<std::size_t>(WindowPixels(element.radius)));
  for (std::int64_t row = 0; row < (2 * y + 1) * (2 * z + 1); ++row) {
    const std::int64_t reach =
        std::min(ReachOfRow(shape, radius, row % (2 * y + 1) - y, row / (2 * y + 1) - z), x);
    if (reach >= 0) {
      std::fill_n(element.members.begin() + row * (2 * x + 1) + x - reach, 2 * reach + 1, 1);
    }
  }
  return element;
}

double Label(const std::string& name, const ImageFacts& images, const Arguments& arguments,
             const StepContext& context) {
  const double label = arguments.NumberOr(name, 1);
  const PixelTraits& type = context.stored;
  if (type.isInteger && (label != std::floor(label) || label < type.lowest || label > type.highest)) {
    throw ArgumentError(name + " is " + FormatNumber(label) + ", which is no value of " + type.name);
  }
  return AsStored(label, images.input);
}

template <Morph Way>
Operation DescribeGrey(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  const PixelTraits& type = Traits(images.input);
  return GreyMorphology(images, Way, MakeElement(images, arguments),
                        Way == Morph::Dilate ? type.lowest : type.highest);
}

template <Morph First>
Operation DescribePair(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  // The first result reaches beyond the image, from where all of a ball's curve matters.
  const bool isBall = static_cast<Shape>(arguments.Number("shape")) == Shape::Ball;
  const Extent radius = arguments.Radius(images);
  if (isBall && !std::equal(radius.begin(), radius.end(), images.size.begin(), std::less_equal())) {
    RequireAffordable("radius", radius, images);
  }
  return GreyPair(images, First, MakeElement(images, arguments, isBall), true);
}

template <Morph Way>
Operation DescribeBinary(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Element element = MakeElement(images, arguments);
  const double background = Label("background", images, arguments, context);
  if (!arguments.Has("foreground") && !images.repeatsQuirks) {
    return MaskMorphology(images, Way, element, background);
  }
  return BinaryMorphology(images, Way, element, Label("foreground", images, arguments, context), background,
                          Way == Morph::Erode);
}

/// As stock's binary opening, and its closing with a safe border.
template <Morph First>
Operation DescribeBinaryPair(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const bool isOneLabel = arguments.Has("foreground") || images.repeatsQuirks;
  const double foreground = isOneLabel ? Label("foreground", images, arguments, context) : 0;
  const ImageFacts masks{images, PixelType::UInt8, PixelType::UInt8};
  Operation operation(images.input);
  AddThreshold(operation, {foreground, foreground, isOneLabel ? 1.0 : 0.0, isOneLabel ? 0.0 : 1.0},
               PixelType::UInt8);
  const Value mask =
      operation.Append(First == Morph::Dilate ? DescribePair<First>(masks, arguments, context)
                                              : GreyPair(masks, First, MakeElement(images, arguments), false),
                       {operation.Last()});
  if (isOneLabel || First == Morph::Erode) {
    const double background = Label("background", images, arguments, context);
    operation.Add(
        Relabel{isOneLabel ? Relabel::Kind::OneLabel : Relabel::Kind::KeepMasked, foreground, background},
        {0, mask}, {images.input});
  } else {
    const Value grown =
        operation.Append(MaskMorphology(images, Morph::Dilate, MakeElement(images, arguments), 0), {0});
    operation.Add(Relabel{Relabel::Kind::KeepMasked, 0, 0}, {grown, mask}, {images.input});
  }
  return operation;
}

Operation DescribeDistance(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  return SignedDistance(images, {Label("background", images, arguments, context), true,
                                 arguments.Flag("squared"), arguments.Flag("inside-positive")});
}

} // namespace

std::vector<Step> MorphologySteps() {
  const Declared shape = Choice("shape", "The window's shape", {"ball", "box", "cross"});
  const std::vector<Parameter> binary = {
      Radius(), shape,
      Real("foreground", "The one label to work on")
          .In(kValues)
          .Otherwise("every pixel that is not 0, or 1 with --itk-exact"),
      Real("background", "What an eroded pixel becomes").In(kValues).Default(0)};
  return {
      {"dilate",
       "GrayscaleDilate",
       "The greatest pixel in the window",
       Yields::Same,
       {Radius(), shape},
       DescribeGrey<Morph::Dilate>},
      {"erode",
       "GrayscaleErode",
       "The least pixel in the window",
       Yields::Same,
       {Radius(), shape},
       DescribeGrey<Morph::Erode>},
      {"opening",
       "GrayscaleMorphologicalOpening",
       "Erodes, then dilates: removes bright detail",
       Yields::Same,
       {Radius(), shape},
       DescribePair<Morph::Erode>},
      {"closing",
       "GrayscaleMorphologicalClosing",
       "Dilates, then erodes: removes dark detail",
       Yields::Same,
       {Radius(), shape},
       DescribePair<Morph::Dilate>},
      {"binary-dilate", "BinaryDilate", "Grows a mask, or one label over any others", Yields::Same, binary,
       DescribeBinary<Morph::Dilate>, Components::One, Takes::Stored},
      {"binary-erode", "BinaryErode", "Shrinks a mask, or one label among others", Yields::Same, binary,
       DescribeBinary<Morph::Erode>, Components::One, Takes::Stored},
      {"binary-opening", "BinaryMorphologicalOpening",
       "Removes the parts of a mask that the window does not fit in", Yields::Same, binary,
       DescribeBinaryPair<Morph::Erode>, Components::One, Takes::Stored},
      {"binary-closing",
       "BinaryMorphologicalClosing",
       "Fills the gaps of a mask that the window does not fit in",
       Yields::Same,
       {binary.begin(), binary.end() - 1},
       DescribeBinaryPair<Morph::Dilate>,
       Components::One,
       Takes::Stored},
      {"distance-map",
       "SignedMaurerDistanceMap",
       "The distance to the object's border pixels, in physical units; negative inside",
       Yields::Float,
       {Real("background", "Any other value is the object").In(kValues).Default(0),
        Flag("squared", "Give its square, with the sign"), Flag("inside-positive", "Turn the sign round")},
       DescribeDistance,
       Components::One,
       Takes::Stored},
  };
}

} // namespace voxa::detail
