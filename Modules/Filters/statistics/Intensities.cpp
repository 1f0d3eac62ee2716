#include "voxa/detail/filters/Intensities.h"

#include <itkMath.h>

#include <algorithm>
#include <cmath>

#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"
#include "Filters/statistics/Otsu.h"
#include "Filters/statistics/Percentiles.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

using Kind = Formula::Kind;
using Range = std::array<double, 2>;

bool AreAlmostEqual(double a, double b, PixelType type) {
  return type == PixelType::Float32 ? itk::Math::AlmostEquals(static_cast<float>(a), static_cast<float>(b))
                                    : itk::Math::AlmostEquals(a, b);
}

/// Stock casts before it clamps.
Graph Linear(const ImageFacts& images, double scale, double shift, const Range& range) {
  const PixelTraits& output = Traits(images.output);
  Formula formula = FormulaIn(PixelType::Float64);
  const Formula::Term scaled = formula.Multiply(kPixel, formula.Constant(scale));
  Formula::Term result = formula.Add(scaled, formula.Constant(shift));
  result = output.isInteger ? result : formula.Clamp(result, range[0], range[1]);
  Graph graph = Applying({std::move(formula), result}, images);
  if (output.isInteger && range != Range{output.lowest, output.highest}) {
    AddClamp(graph, range[0], range[1], images.output);
  }
  return graph;
}

} // namespace

std::array<double, 2> StockExtremes(const Moments& moments, PixelType type) {
  return {std::min(moments.least, Traits(type).highest), std::max(moments.greatest, Traits(type).lowest)};
}

Operation RescaleIntensity(const ImageFacts& images, const std::optional<Box>& region, const Range& range,
                           const std::function<void(const Rescaling&)>& publish) {
  if (range[0] > range[1]) {
    throw Error("the output's minimum is above its maximum");
  }
  const auto measure = [=](const Surveyor& surveyor) {
    const auto [least, greatest] =
        StockExtremes(surveyor({{images.input, 0, region}, {}, false}).moments, images.input);
    const double width = AreAlmostEqual(least, greatest, images.input) ? greatest : greatest - least;
    const bool isBlank =
        AreAlmostEqual(least, greatest, images.input) && AreAlmostEqual(greatest, 0, images.input);
    const double scale = isBlank ? 0 : (range[1] - range[0]) / width;
    const double shift = range[0] - least * scale;
    publish({least, greatest, scale, shift});
    return Findings{scale, shift};
  };
  return Surveying(
      {1, measure, [=](const Findings& line) { return Linear(images, line[0], line[1], range); }}, {1, 0});
}

Operation Normalize(const ImageFacts& images) {
  const auto measure = [=](const Surveyor& surveyor) {
    const Moments moments = surveyor({{images.input}}).moments;
    return moments.nanCount > 0 ? Findings{NAN, NAN}
                                : Findings{-moments.Mean(), 1 / std::sqrt(moments.Variance(1))};
  };
  return Surveying(
      {1, measure,
       [=](const Findings& line) -> Graph { return ShiftScale(images, line[0], line[1], false); }},
      {0.1, 0.1});
}

namespace {

/// What a step measures: the finite pixels within any mask, and perhaps two percentiles of them.
class Population {
public:
  Population(const ImageFacts& images, const Arguments& arguments, StepContext& context)
      : m_Sample{images.input} {
    m_Sample.skipsInfinities = true;
    if (arguments.Has("mask")) {
      m_Mask = UsePaired("mask", arguments.Paired("mask"), images, context);
      m_Sample.mask = 1;
    }
    m_Percentiles = arguments.Has("percentiles") ? arguments.List("percentiles") : std::vector<double>();
    if (!m_Percentiles.empty() && (m_Percentiles.size() != 2 || m_Percentiles[0] >= m_Percentiles[1])) {
      throw ArgumentError("percentiles takes two values, the lower first");
    }
    if (images.repeatsQuirks && (m_Mask || !m_Percentiles.empty())) {
      throw ArgumentError("--itk-exact has no mask and no percentiles, since ITK's filter has none");
    }
  }

  const Sample& GetSample() const { return m_Sample; }
  bool Clips() const { return !m_Percentiles.empty(); }

  Moments Measure(const Surveyor& surveyor, bool needsSums) const {
    const Moments moments = surveyor({m_Sample, {}, needsSums}).moments;
    if (m_Mask && moments.count + moments.nanCount == 0) {
      throw ArgumentError("mask is empty");
    }
    return moments;
  }

  /// The percentiles, or else the extremes.
  Range Bounds(const Surveyor& surveyor) const {
    const Moments moments = Measure(surveyor, false);
    const std::vector<double> values = FindPercentiles(surveyor, m_Sample, moments, m_Percentiles);
    return Clips() ? Range{values[0], values[1]} : Range{moments.least, moments.greatest};
  }

  /// Gives the operation the mask, unless its graph reads that already.
  Operation Complete(Operation operation) const {
    if (m_Mask && operation.inputs.size() == 1) {
      operation.AddInput(m_Mask->host.format);
    }
    operation.secondImages.assign(m_Mask ? 1 : 0, m_Mask.value_or(Array{}));
    return operation;
  }

private:
  Sample m_Sample;
  std::optional<Array> m_Mask;
  std::vector<double> m_Percentiles;
};

/// Float serves if the numbers leave room for a difference and a quotient.
PixelType ArithmeticFor(const ImageFacts& images, std::initializer_list<double> numbers) {
  const auto isModerate = [](double number) {
    return number == 0 || !std::isfinite(number) || (std::abs(number) > 1e-30 && std::abs(number) < 1e30);
  };
  return std::all_of(numbers.begin(), numbers.end(), isModerate) ? images.output : PixelType::Float64;
}

/// In two parts, since float may not hold a large number as exactly as the difference needs.
Formula::Term Minus(Formula& formula, Formula::Term term, double number) {
  const double most = AsStored(number, formula.Arithmetic());
  const Formula::Term rough = formula.Add(term, formula.Constant(-most));
  return formula.Add(rough, formula.Constant(most - number));
}

Operation DescribeNormalize(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Population population(images, arguments, context);
  if (images.repeatsQuirks) {
    return Normalize(images);
  }
  const auto measure = [=](const Surveyor& surveyor) {
    Sample clipped = population.GetSample();
    clipped.clip = population.Clips() ? population.Bounds(surveyor) : Range{-HUGE_VAL, HUGE_VAL};
    const Moments moments =
        population.Clips() ? surveyor({clipped}).moments : population.Measure(surveyor, true);
    return Findings{moments.Mean(), std::sqrt(moments.Variance(0)), (*clipped.clip)[0], (*clipped.clip)[1]};
  };
  const auto plan = [=](const Findings& found) -> Graph {
    Formula formula = FormulaIn(ArithmeticFor(images, {found[0], found[1]}));
    const Formula::Term distance = Minus(formula, formula.Clamp(kPixel, found[2], found[3]), found[0]);
    const Formula::Term result =
        formula.Multiply(distance, formula.Constant(found[1] > 0 ? 1 / found[1] : 1));
    return Applying({std::move(formula), result}, images);
  };
  return population.Complete(Surveying({population.Clips() ? 5 : 1, measure, plan}, {0, 1, 0, 1}));
}

Operation DescribeRescale(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Population population(images, arguments, context);
  const Range range = {arguments.Number("lower"), arguments.Number("upper")};
  if (range[0] >= range[1]) {
    throw ArgumentError("lower (" + FormatNumber(range[0]) + ") is not below upper (" +
                        FormatNumber(range[1]) + ")");
  }
  ImageFacts typed = images;
  if (images.repeatsQuirks) {
    typed.output = images.input;
    context.keepsType = true;
    return RescaleIntensity(typed, {},
                            {StorableValue("lower", images, arguments, context),
                             StorableValue("upper", images, arguments, context)},
                            [](const Rescaling&) {});
  }
  typed.output = ArithmeticFor(images, {range[0], range[1]});
  const auto measure = [=](const Surveyor& surveyor) {
    const Range bounds = population.Bounds(surveyor);
    return Findings{bounds[0], bounds[1]};
  };
  // A division and a blend, so that the extremes give exactly the ends of the range.
  const auto plan = [=](const Findings& found) -> Graph {
    Formula formula = FormulaIn(ArithmeticFor(typed, {found[0], found[1], found[1] - found[0]}));
    const auto rounded = [&](double value) { return AsStored(value, formula.Arithmetic()); };
    const double width = rounded(rounded(found[1]) - rounded(found[0]));
    const Formula::Term distance = formula.Add(kPixel, formula.Constant(-found[0]));
    const Formula::Term share =
        formula.Clamp(formula.Apply(Kind::Divide, distance,
                                    formula.Constant(width > 0 ? width : std::numeric_limits<float>::min())),
                      0, 1);
    const Formula::Term rest =
        formula.Add(formula.Multiply(share, formula.Constant(-1)), formula.Constant(1));
    const Formula::Term ofLower = formula.Multiply(rest, formula.Constant(range[0]));
    const Formula::Term ofUpper = formula.Multiply(share, formula.Constant(range[1]));
    const Formula::Term result = formula.Clamp(formula.Add(ofLower, ofUpper), range[0], range[1]);
    return Applying({std::move(formula), result}, typed);
  };
  return population.Complete(Surveying({population.Clips() ? 4 : 1, measure, plan}, {0, 1}));
}

Operation DescribeOtsu(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Population population(images, arguments, context);
  const auto bins = static_cast<std::size_t>(arguments.Number("bins"));
  const auto measure = [=](const Surveyor& surveyor) {
    return Findings{images.repeatsQuirks ? StockOtsuThreshold(surveyor, images.input, bins)
                                         : OtsuThreshold(surveyor, population.GetSample(),
                                                         population.Measure(surveyor, false), bins)};
  };
  const std::optional<PixelType> mask =
      arguments.Has("mask") ? std::optional(arguments.Paired("mask").Type()) : std::nullopt;
  const auto plan = [=](const Findings& found) {
    Graph graph(PixelFormat{images.input});
    if (images.repeatsQuirks) {
      AddThreshold(graph, {Traits(images.input).lowest, found[0], 0, 1}, images.output);
      return graph;
    }
    Formula formula = FormulaIn(mask == PixelType::Float64 ? *mask : RealType(images.input));
    Formula::Term result = formula.IsGreater(kPixel, formula.Constant(found[0]));
    if (mask) {
      graph.AddInput({*mask});
      const Formula::Term size = formula.Apply(Kind::Abs, formula.Pixel(1));
      result = formula.Multiply(result, formula.IsGreater(size, formula.Constant(0)));
    }
    graph.Add(Expression{formula, result}, graph.inputs, {images.output});
    return graph;
  };
  return population.Complete(Surveying({2, measure, plan}, {0}));
}

} // namespace

std::vector<Step> IntensitySteps() {
  const Declared mask =
      Paired("mask", "Only the pixels where it is neither 0 nor NaN are measured").Otherwise("all");
  const Declared percentiles =
      Real("percentiles", "Two, to clip the pixels to first").List().From(0, 100).Otherwise("no clipping");
  return {
      {"normalize",
       "Normalize",
       "The z-score: subtracts the mean, and divides by the standard deviation",
       Yields::Real,
       {mask, percentiles},
       DescribeNormalize},
      WithOutput("float, or double from 32-bit integers and double; the input's type with --itk-exact",
                 {"rescale",
                  "RescaleIntensity",
                  "Takes the least and the greatest pixel to the ends of a range",
                  Yields::Varies,
                  {Real("lower", "The range's lower end").Default(0),
                   Real("upper", "Its upper end").Default(1), mask, percentiles},
                  DescribeRescale}),
      {"otsu",
       "OtsuThreshold",
       "1 above Otsu's threshold, and 0 elsewhere or outside the mask",
       Yields::Mask,
       {mask, Integer("bins", "Of the histogram").From(2, 65536).Default(256)},
       DescribeOtsu},
  };
}

} // namespace voxa::detail
