#include "voxa/detail/filters/Pointwise.h"

#include <algorithm>
#include <cmath>

#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"

namespace voxa::detail {
namespace {

/// The largest power of two from 2^-24 to 1 that the value is a multiple of, or else 0.
double Grain(double value) {
  for (int bits = 0; bits <= 24; ++bits, value *= 2) {
    if (value == std::floor(value)) {
      return std::ldexp(1, -bits);
    }
  }
  return 0;
}

/// Whether float holds every sum and product exactly, as it does for a CT scan's slope and intercept.
bool IsExactInFloat(const ImageFacts& images, double shift, double scale) {
  const double largestProduct =
      (LargestMagnitude(images.input) + std::abs(shift)) * std::max(std::abs(scale), Grain(scale));
  return Traits(images.input).isInteger && FitsFloat(images.output) &&
         largestProduct < 0x1p24 * Grain(shift) * Grain(scale);
}

Expression Rounding(PixelType input, const PixelTraits& stored, PixelType output) {
  Formula formula =
      FormulaIn(FitsFloat(input) && FitsFloat(output) ? PixelType::Float32 : PixelType::Float64);
  const Formula::Term rounded = formula.Round(kPixel, stored.lowest, stored.highest);
  return {std::move(formula), rounded};
}

/// The number of this type that is next to `edge`, on the side of `inner`.
double JustInside(double edge, double inner, PixelType type) {
  return type == PixelType::Float32 ? std::nextafter(static_cast<float>(edge), static_cast<float>(inner))
                                    : std::nextafter(edge, inner);
}

Expression CountedRounding(const ImageFacts& images) {
  const PixelTraits& output = Traits(images.output);
  Expression rounding = Rounding(images.input, output, images.output);
  // The lowest value is even, and so a half below it still rounds to it. The highest is odd.
  const double upper = JustInside(output.highest + 0.5, 0, rounding.formula.Arithmetic());
  rounding.counted = {rounding.formula.IsOutside(kPixel, output.lowest - 0.5, upper)};
  return rounding;
}

Expression CountedWrapping(const ImageFacts& images) {
  const PixelTraits& input = Traits(images.input);
  const PixelTraits& output = Traits(images.output);
  // A fraction beyond either end is cut off, and does no harm.
  const auto outermost = [&](double end, double step) {
    return input.isInteger ? std::clamp(end, input.lowest, input.highest)
                           : JustInside(end + step, 0, images.input);
  };
  const double lower = std::min(outermost(output.lowest, -1), std::max(output.lowest, input.lowest));
  Formula formula = FormulaIn(images.input);
  const Formula::Term misfits = formula.IsOutside(kPixel, lower, outermost(output.highest, 1));
  return {std::move(formula), kPixel, {misfits}};
}

/// From double to float. Finite values stay finite.
Expression CountedNarrowing() {
  const PixelTraits& output = Traits(PixelType::Float32);
  Formula formula = FormulaIn(PixelType::Float64);
  const Formula::Term isFinite = formula.IsFinite(kPixel);
  const Formula::Term clamped = formula.Clamp(kPixel, output.lowest, output.highest);
  const Formula::Term result = formula.Select(isFinite, clamped, kPixel);
  const Formula::Term finite = formula.Select(isFinite, kPixel, formula.Constant(0));
  const Formula::Term misfits = formula.IsOutside(finite, output.lowest, output.highest);
  return {std::move(formula), result, {misfits}};
}

} // namespace

void AddConversion(Graph& graph, PixelType output) {
  if (const PixelType input = graph.Format(graph.Last()).type; input != output) {
    AddExpression(graph, {FormulaIn(input), kPixel}, output);
  }
}

void AddThreshold(Graph& graph, const Threshold& threshold, PixelType output) {
  Formula formula = FormulaIn(graph.Format(graph.Last()).type);
  const Formula::Term isOutside = formula.IsOutside(kPixel, threshold.lower, threshold.upper);
  const Formula::Term outside = formula.Constant(threshold.outside);
  const Formula::Term result = formula.Select(isOutside, outside, formula.Constant(threshold.inside));
  AddExpression(graph, {std::move(formula), result}, output);
}

void AddClamp(Graph& graph, double lower, double upper, PixelType output) {
  Formula formula = FormulaIn(CommonType(graph.Format(graph.Last()).type, output));
  const Formula::Term clamped = formula.Clamp(kPixel, lower, upper);
  AddExpression(graph, {std::move(formula), clamped}, output);
}

void AddRounding(Graph& graph, const PixelTraits& stored, PixelType output) {
  AddExpression(graph, Rounding(graph.Format(graph.Last()).type, stored, output), output);
}

Operation Cast(const ImageFacts& images) {
  return Applying({FormulaIn(images.input), kPixel}, images);
}

Operation BinaryThreshold(const ImageFacts& images, double lower, double upper, double inside,
                          double outside) {
  Operation operation(images.input);
  AddThreshold(operation, {lower, upper, inside, outside}, images.output);
  return operation;
}

Operation Clamp(const ImageFacts& images, double lower, double upper) {
  Operation operation(images.input);
  AddClamp(operation, lower, upper, images.output);
  return operation;
}

Operation ShiftScale(const ImageFacts& images, double shift, double scale, bool counts) {
  const PixelTraits& output = Traits(images.output);
  Formula formula = FormulaIn(IsExactInFloat(images, shift, scale) ? PixelType::Float32 : PixelType::Float64);
  const Formula::Term shifted = formula.Add(kPixel, formula.Constant(shift));
  const Formula::Term scaled = formula.Multiply(shifted, formula.Constant(scale));
  const Formula::Term clamped = formula.Clamp(scaled, output.lowest, output.highest);
  std::vector<Formula::Term> counted;
  if (counts) {
    counted = {formula.IsLess(scaled, formula.Constant(output.lowest)),
               formula.IsGreater(scaled, formula.Constant(output.highest))};
  }
  return Applying({std::move(formula), clamped, std::move(counted)}, images);
}

void AddCountedCast(Graph& graph, PixelType output, bool repeatsQuirks) {
  const ImageFacts images{{}, graph.Format(graph.Last()).type, output};
  if (Traits(output).isInteger) {
    return AddExpression(graph, repeatsQuirks ? CountedWrapping(images) : CountedRounding(images), output);
  }
  const bool narrows = images.input == PixelType::Float64 && output == PixelType::Float32;
  AddExpression(graph,
                narrows && !repeatsQuirks ? CountedNarrowing() : Expression{FormulaIn(images.input), kPixel},
                output);
}

namespace {

Step ThresholdStep() {
  std::vector<Parameter> parameters = Bounds();
  parameters.push_back(Integer("inside", "The result within the range").From(0, 255).Default(1));
  parameters.push_back(Integer("outside", "The result elsewhere").From(0, 255).Default(0));
  return {"threshold",
          "BinaryThreshold",
          "A mask of the pixels within a range",
          Yields::Mask,
          parameters,
          [](const ImageFacts& images, const Arguments& arguments, StepContext&) {
            const double outside = arguments.Number("outside");
            const auto bounds = BoundsWithin(images.input, Traits(images.input).isInteger, arguments);
            return bounds ? BinaryThreshold(images, bounds->first, bounds->second, arguments.Number("inside"),
                                            outside)
                          : BinaryThreshold(images, 0, 0, outside, outside);
          }};
}

Operation DescribeClamp(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const auto bounds = BoundsWithin(images.input, context.stored.isInteger, arguments);
  if (!bounds || bounds->first > context.stored.highest || bounds->second < context.stored.lowest) {
    throw ArgumentError(std::string("no ") + context.stored.name + " lies between lower and upper");
  }
  return Clamp(images, bounds->first, bounds->second);
}

Operation DescribeCast(const ImageFacts& images, const Arguments& /*arguments*/, StepContext& /*context*/) {
  Operation operation(images.input);
  AddCountedCast(operation, images.output, images.repeatsQuirks);
  return operation;
}

} // namespace

std::vector<Parameter> Bounds() {
  return {Real("lower", "The least value in the range").In(kValues).Otherwise("no bound"),
          Real("upper", "The greatest value in the range").In(kValues).Otherwise("no bound")};
}

/// The first and last value of the type between the bounds, if it has any. Casting them would wrap round.
std::optional<std::pair<double, double>> BoundsWithin(PixelType type, bool isWhole,
                                                      const Arguments& arguments) {
  const PixelTraits& traits = Traits(type);
  double lower = arguments.NumberOr("lower", -HUGE_VAL);
  double upper = arguments.NumberOr("upper", HUGE_VAL);
  if (lower > upper) {
    throw ArgumentError("lower (" + FormatNumber(lower) + ") is above upper (" + FormatNumber(upper) + ")");
  }
  lower = std::max(isWhole ? std::ceil(lower) : lower, traits.lowest);
  upper = std::min(isWhole ? std::floor(upper) : upper, traits.highest);
  return lower <= upper ? std::optional(std::pair(AsStored(lower, type), AsStored(upper, type)))
                        : std::nullopt;
}

std::vector<Step> PointwiseSteps() {
  return {
      ThresholdStep(),
      {"clamp", "Clamp", "Limits the pixels to a range", Yields::Same, Bounds(), DescribeClamp},
      {"shift-scale",
       "ShiftScale",
       "(pixel + shift) * scale",
       Yields::Real,
       {Real("shift", "Added first").In(kValues).Default(0), Real("scale", "Multiplies the sum").Default(1)},
       [](const ImageFacts& images, const Arguments& arguments, StepContext&) {
         return ShiftScale(images, arguments.Number("shift"), arguments.Number("scale"), false);
       }},
      {"cast",
       "Cast",
       "Changes the pixel type; rounds, and clamps with a warning",
       Yields::Chosen,
       {Type("to", "The pixel type")},
       DescribeCast},
  };
}

} // namespace voxa::detail
