#include <algorithm>
#include <cmath>
#include <functional>

#include "Engines/expression/Expression.h"
#include "Filters/StepParts.h"
#include "Filters/morphology/Elements.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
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
  Element element{radius, {}, false, radius};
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
  return arguments.Has(name) && context.stored.isInteger
             ? StorableValue(name, images, arguments, context)
             : AsStored(arguments.NumberOr(name, 1), images.input);
}

template <Morph Way>
Operation DescribeGrey(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  const PixelTraits& type = Traits(images.input);
  return GreyMorphology(images, Way, MakeElement(images, arguments),
                        Way == Morph::Dilate ? type.lowest : type.highest);
}

Element ElementOfPair(const ImageFacts& images, const Arguments& arguments) {
  // The first result reaches beyond the image, from where all of a ball's curve matters.
  const bool isBall = static_cast<Shape>(arguments.Number("shape")) == Shape::Ball;
  const Extent radius = arguments.Radius(images);
  if (isBall && !std::equal(radius.begin(), radius.end(), images.size.begin(), std::less_equal())) {
    RequireAffordable("radius", radius, images);
  }
  return MakeElement(images, arguments, isBall);
}

template <Morph First>
Operation DescribePair(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  return GreyPair(images, First, ElementOfPair(images, arguments), true);
}

/// The object is every pixel that is not 0. The image's edge does not erode it.
Operation ErodeLabels(const ImageFacts& images, const Element& element, double background) {
  if (auto bits = InBits({false, 0, background, {}}, element, {Morph::Erode})) {
    return SingleNode(images, std::move(*bits));
  }
  Operation operation(images.input);
  AddThreshold(operation, {0, 0, 0, 1}, PixelType::UInt8);
  AddElement(operation, {false, 1, {}}, element, images.size, true);
  operation.Add(Relabel{Relabel::Kind::KeepMasked, 0, background}, {0, operation.Last()}, {images.input});
  return operation;
}

/// A pixel of 0 takes the greatest label in the element.
Operation DilateLabels(const ImageFacts& images, const Element& element) {
  Operation operation(images.input);
  const double lowest = Traits(images.input).lowest;
  if (lowest != 0) {
    operation.Add(Relabel{Relabel::Kind::LowerZero}, {0}, {images.input});
  }
  AddElement(operation, {true, lowest, {}}, element, images.size);
  operation.Add(Relabel{Relabel::Kind::FillZero}, {0, operation.Last()}, {images.input});
  return operation;
}

/// Gives the label to each pixel of 0 where the graph's last result, a mask, is set.
void AddLabel(Graph& graph, double label) {
  Formula formula = FormulaIn(graph.Format(0).type);
  const Formula::Term zero = formula.Constant(0);
  const Formula::Term isSet = formula.IsGreater(formula.Pixel(1), zero);
  const Formula::Term gained = formula.Select(isSet, formula.Constant(label), zero);
  const Formula::Term result =
      formula.Select(formula.Apply(Formula::Kind::IsEqual, kPixel, zero), gained, kPixel);
  graph.Add(Expression{std::move(formula), result}, {0, graph.Last()}, graph.Format(0));
}

/// A mask with one label is much faster than one with several, so a survey finds out which it is. Its result
/// is then that of `bits`, or else of the graph `mask` with the label added. A caller that brings findings of
/// its own gets `ofAny`.
Operation ByLabels(const ImageFacts& images, const Arguments& arguments, const Element& element,
                   Operation ofAny, const std::optional<MaskMorphology>& bits, const Graph& mask) {
  // A survey takes the volumes of a batch one by one.
  const bool isLarge = images.Bounds().Pixels() >= 1 << 20;
  if (arguments.findings || !((bits && isLarge) || IsLargeAndRound(element))) {
    return ofAny;
  }
  const auto measure = [type = images.input](const Surveyor& surveyor) {
    Sample labels{type};
    labels.skipsZeros = true;
    const Moments found = surveyor({labels, {}, false}).moments;
    const double label = found.count == 0 ? 1 : found.least;
    const bool isOnly = found.nanCount == 0 && found.greatest <= label && std::isfinite(label);
    return isOnly ? Findings{label} : Findings{};
  };
  const auto plan = [=, ofAny = Graph(std::move(ofAny))](const Findings& found) -> Graph {
    if (found.empty()) {
      return ofAny;
    }
    if (bits) {
      MaskMorphology labelled = *bits;
      labelled.foreground = found[0];
      return SingleNode(images, std::move(labelled));
    }
    Graph graph = mask;
    AddLabel(graph, found[0]);
    return graph;
  };
  return Surveying({1, measure, plan}, {1});
}

template <Morph Way>
Operation DescribeBinary(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Element element = MakeElement(images, arguments);
  const double background = Label("background", images, arguments, context);
  if (arguments.Has("foreground") || images.repeatsQuirks) {
    return BinaryMorphology(images, Way, element, Label("foreground", images, arguments, context), background,
                            Way == Morph::Erode);
  }
  if (Way == Morph::Erode) {
    return ErodeLabels(images, element, background);
  }
  const std::optional<MaskMorphology> bits = InBits({}, element, {Way});
  Operation mask(images.input);
  if (!bits) {
    AddThreshold(mask, {0, 0, 0, 1}, PixelType::UInt8);
    AddElement(mask, {true, 0, {}}, element, images.size, true);
  }
  return ByLabels(images, arguments, element, DilateLabels(images, element), bits, mask);
}

/// As stock's binary opening, and its closing with a safe border.
template <Morph First>
Operation DescribeBinaryPair(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const bool isOneLabel = arguments.Has("foreground") || images.repeatsQuirks;
  const double foreground = isOneLabel ? Label("foreground", images, arguments, context) : 0;
  const ImageFacts masks{images, PixelType::UInt8, PixelType::UInt8};
  const bool closes = First == Morph::Dilate;
  const Element element = MakeElement(images, arguments);
  const Element paired = closes ? ElementOfPair(images, arguments) : element;
  const double background = Label("background", images, arguments, context);
  const bool gainsLabels = closes && !isOneLabel;
  const std::optional<MaskMorphology> bits =
      InBits({isOneLabel, foreground, background, {}, closes ? paired.radius : Extent{}}, paired,
             {First, closes ? Morph::Erode : Morph::Dilate});
  if (bits && !gainsLabels) {
    return SingleNode(images, *bits);
  }
  Operation operation(images.input);
  AddThreshold(operation, {foreground, foreground, isOneLabel ? 1.0 : 0.0, isOneLabel ? 0.0 : 1.0},
               PixelType::UInt8);
  const Value mask = operation.Append(GreyPair(masks, First, paired, closes, true), {operation.Last()});
  if (!gainsLabels) {
    operation.Add(
        Relabel{isOneLabel ? Relabel::Kind::OneLabel : Relabel::Kind::KeepMasked, foreground, background},
        {0, mask}, {images.input});
    return operation;
  }
  const Graph closed = operation;
  const Value grown = operation.Append(DilateLabels(images, element), {0});
  operation.Add(Relabel{Relabel::Kind::KeepMasked, 0, 0}, {grown, mask}, {images.input});
  return ByLabels(images, arguments, element, operation, bits, closed);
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
