#include "voxa/detail/filters/NonLocalMeans.h"

#include <itkGaussianOperator.h>
#include <itkMath.h>

#include <cfloat>
#include <cmath>

#include "Engines/patches/Patches.h"
#include "Engines/separable/SeparableWindow.h"
#include "Engines/statistics/Remap.h"
#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/filters/DiscreteGaussian.h"
#include "voxa/detail/filters/Mean.h"

namespace voxa::detail {
namespace {

/// From the squared signal-to-noise ratio to what the variance of Rician noise is multiplied by, to give the
/// bias of a squared pixel: 2 over the factor of Koay and Basser (2006). Stock finds that factor in float,
/// where it overflows at high ratios, and so is first taken for 1 and then left out.
Remap RicianFactors() {
  constexpr int kLines = 512;
  constexpr double kOverflow = 165.348;  // Of the square of `sum`.
  constexpr double kUnderflow = 205.747; // Of the exponential times pi / 8.
  itk::GaussianOperator<double, 1> bessel;
  const auto factorAt = [&](double square) {
    const double sum =
        (2 + square) * bessel.ModifiedBesselI0(square / 4) + square * bessel.ModifiedBesselI1(square / 4);
    return 2 / (2 + square - itk::Math::pi / 8 * std::exp(-square / 2) * sum * sum);
  };
  Remap remap;
  for (int line = 0; line < kLines; ++line) {
    const double from = kOverflow * line * line / (kLines * kLines);
    const double to = kOverflow * (line + 1) * (line + 1) / (kLines * kLines);
    remap.lines.push_back({from, factorAt(from), (factorAt(to) - factorAt(from)) / (to - from)});
    remap.bins.edges.push_back(to);
  }
  remap.lines.insert(remap.lines.end(), {{0, 2, 0}, {0, 0, 0}});
  remap.bins.edges.push_back(kUnderflow);
  return remap;
}

/// The method works on `(pixel + offset) * gain`.
struct Scaling {
  double offset = 0;
  double gain = 1;
};

class NonLocalGraph {
public:
  NonLocalGraph(const ImageFacts& images, const NonLocalMeansParameters& parameters,
                std::optional<PixelFormat> mask, const Scaling& scaling, double greatest)
      : m_Images(images),
        m_Parameters(parameters),
        m_Graph(PixelFormat{images.input}),
        m_Scaling(scaling),
        m_Greatest(static_cast<float>(greatest)) {
    if (mask) {
      m_Mask = m_Graph.AddInput(*mask);
    }
  }

  Graph Build() {
    const PixelType real = RealType(m_Images.input);
    const Value image = Add(
        {0}, real,
        [&](Formula& f) {
          const Term moved = f.Add(kPixel, f.Constant(m_Scaling.offset));
          return f.Multiply(moved, f.Constant(m_Scaling.gain));
        },
        real);
    const auto [means, variances] = AddLocalMoments(image);
    const Value residuals =
        Add({image, means}, real, [](Formula& f) { return f.Apply(Kind::Subtract, kPixel, f.Pixel(1)); });
    const Value comparable = Add({means, variances, image}, real, [&](Formula& f) {
      const Term epsilon = f.Constant(m_Parameters.epsilon);
      const Term least = f.Apply(Kind::Minimum, kPixel, f.Pixel(1));
      const Term pixel = f.Pixel(2);
      const Term isPositive = f.IsGreater(pixel, f.Constant(0));
      const Term counts = f.Multiply(isPositive, f.IsGreater(least, epsilon));
      return f.Select(counts, kPixel, f.Constant(NAN));
    });
    const Value squares = Add({residuals}, kFloat, [](Formula& f) { return f.Multiply(kPixel, kPixel); });
    const Value noise =
        m_Graph.Append(Mean(Facts(kFloat, kFloat), m_Parameters.patchRadius, Border::Shrink), {squares});
    const Value levels = Masked(AddPass(PatchPass::Kind::Level, {comparable, variances, noise}));
    const Value values = Add({image}, real, [&](Formula& f) {
      const Term value = m_Parameters.isRician ? f.Multiply(kPixel, kPixel) : kPixel;
      const Term isUnknown = f.IsOutside(value, -FLT_MAX, FLT_MAX);
      return f.Select(isUnknown, f.Constant(0), value);
    });
    Value result =
        AddPass(PatchPass::Kind::Blend,
                {AddPass(PatchPass::Kind::Estimates, {comparable, variances, levels, residuals, values})});
    result = m_Parameters.isRician ? AddUnbiased(result, levels, means) : result;
    AddFinal(result);
    return m_Graph;
  }

private:
  using Kind = Formula::Kind;
  using Term = Formula::Term;
  static constexpr PixelType kFloat = PixelType::Float32;
  static constexpr PixelType kDouble = PixelType::Float64;

  ImageFacts Facts(PixelType input, PixelType output) const {
    return {m_Images, input, output, m_Images.repeatsQuirks};
  }

  template <typename Write>
  Value Add(const std::vector<Value>& read, PixelType arithmetic, const Write& write,
            PixelType output = kFloat) {
    Formula formula = FormulaIn(arithmetic);
    const Term result = write(formula);
    return m_Graph.Add(Expression{formula, result}, read, {output});
  }

  Value AddPass(PatchPass::Kind kind, const std::vector<Value>& read) {
    const PatchPass pass{kind,
                         m_Parameters.searchRadius,
                         m_Parameters.patchRadius,
                         m_Parameters.meanThreshold,
                         m_Parameters.varianceThreshold,
                         m_Greatest,
                         !m_Images.repeatsQuirks};
    return m_Graph.Add(pass, read, {kFloat, kind == PatchPass::Kind::Estimates ? pass.PatchPixels() : 1});
  }

  /// The sums are in double, as stock's are, since the results are compared with thresholds.
  std::pair<Value, Value> AddLocalMoments(Value image) {
    const double count = WindowPixels(m_Parameters.meanRadius);
    SeparableWindow window;
    window.radius = m_Parameters.meanRadius;
    const Value sums = m_Graph.Add(window, {image}, {kDouble});
    const Value squares =
        m_Graph.Add(window,
                    {Add(
                        {image}, kDouble, [](Formula& f) { return f.Multiply(kPixel, kPixel); }, kDouble)},
                    {kDouble});
    const Value means =
        Add({sums}, kDouble, [&](Formula& f) { return f.Apply(Kind::Divide, kPixel, f.Constant(count)); });
    return {means, Add({sums, squares}, kDouble, [&](Formula& f) {
              const Term square = f.Multiply(kPixel, kPixel);
              const Term ofMean = f.Apply(Kind::Divide, square, f.Constant(count));
              const Term spread = f.Apply(Kind::Subtract, f.Pixel(1), ofMean);
              return f.Apply(Kind::Divide, spread, f.Constant(count - 1));
            })};
  }

  Term IsInMask(Formula& f, int input) const {
    const Term size = f.Apply(Kind::Abs, f.Pixel(input));
    return m_Images.repeatsQuirks ? f.IsOutside(size, 0, 0) : f.IsGreater(size, f.Constant(0));
  }

  /// It is 0 outside the mask.
  Value Masked(Value image) {
    return !m_Mask ? image : Add({image, *m_Mask}, RealType(m_Graph.Format(*m_Mask).type), [&](Formula& f) {
      const Term isIn = IsInMask(f, 1);
      return f.Select(isIn, kPixel, f.Constant(0));
    });
  }

  /// From the mean of squares to the pixel's own value.
  Value AddUnbiased(Value meanSquares, Value levels, Value means) {
    static const Remap kFactors = RicianFactors();
    const Value last = AddPass(PatchPass::Kind::LastLevel, {levels});
    const double variance = m_Parameters.smoothingVariance;
    const DiscreteGaussianParameters smoothing{
        {variance, variance, variance}, {0.01, 0.01, 0.01}, 32, static_cast<unsigned>(m_Images.dimension)};
    const Value smooth =
        Masked(m_Graph.Append(DiscreteGaussian({m_Images, kFloat, kFloat}, smoothing), {last}));
    const Value ratios = Add({means, smooth}, kFloat, [](Formula& f) {
      const Term square = f.Multiply(kPixel, kPixel);
      return f.Apply(Kind::Divide, square, f.Pixel(1));
    });
    const Value factors = m_Graph.Add(kFactors, {ratios}, {kFloat});
    return Add({meanSquares, smooth, factors, last}, kFloat, [](Formula& f) {
      const Term zero = f.Constant(0);
      const Term level = f.Pixel(1);
      const Term product = f.Multiply(level, f.Pixel(2));
      const Term scaled = f.Select(f.IsFinite(product), product, zero);
      const Term hasLevel = f.IsGreater(level, zero);
      const Term bias = f.Select(hasLevel, scaled, f.Pixel(3));
      return f.Apply(Kind::Sqrt, f.Clamp(f.Apply(Kind::Subtract, kPixel, bias), 0, HUGE_VAL));
    });
  }

  /// A pixel that is not finite stays as it is. So does one outside the mask, which stock changes near its
  /// edge.
  void AddFinal(Value result) {
    const bool keepsOutside = m_Mask && !m_Images.repeatsQuirks;
    const bool isFine = m_Images.output == kDouble || !FitsFloat(m_Images.input) ||
                        (keepsOutside && !FitsFloat(m_Graph.Format(*m_Mask).type));
    Add(
        keepsOutside ? std::vector<Value>{result, 0, *m_Mask} : std::vector<Value>{result, 0},
        isFine ? kDouble : kFloat,
        [&](Formula& f) {
          const Term scaled = f.Multiply(kPixel, f.Constant(1 / m_Scaling.gain));
          const Term value = f.Add(scaled, f.Constant(-m_Scaling.offset));
          const Term original = f.Pixel(1);
          const Term isFinite = f.IsFinite(original);
          return f.Select(keepsOutside ? f.Multiply(isFinite, IsInMask(f, 2)) : isFinite, value, original);
        },
        m_Images.output);
  }

  const ImageFacts& m_Images;
  const NonLocalMeansParameters& m_Parameters;
  Graph m_Graph;
  std::optional<Value> m_Mask;
  Scaling m_Scaling;
  float m_Greatest;
};

/// The method passes over pixels that are not positive, and has thresholds that suit a scanner's whole
/// numbers. So an image is brought into such a range, by a power of two.
Scaling ScalingOf(double least, double greatest, bool isRician) {
  if (least < 0 && isRician) {
    throw ArgumentError("nonlocal-means: Rician noise is for magnitudes, but the image has negative pixels");
  }
  const double offset = least < 0 ? -least : 0;
  const int exponent = greatest + offset > 0 ? std::ilogb(greatest + offset) : 0;
  return {offset, std::ldexp(1, std::min(std::clamp(exponent, 7, 31) - exponent, 100))};
}

Operation DescribeNonLocalMeans(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const NonLocalMeansParameters parameters{arguments.WholePerAxis("search-radius", images),
                                           arguments.WholePerAxis("patch-radius", images),
                                           images.UnitRadius(), arguments.Number("noise") == 1};
  if (WindowPixels(parameters.patchRadius) > PatchPass::kMostPatchPixels) {
    throw ArgumentError("patch-radius gives a patch of more than 343 pixels");
  }
  return NonLocalMeans(images, parameters,
                       arguments.Has("mask")
                           ? std::optional(UsePaired("mask", arguments.Paired("mask"), images, context))
                           : std::nullopt);
}

} // namespace

Operation NonLocalMeans(const ImageFacts& images, const NonLocalMeansParameters& parameters,
                        const std::optional<Array>& mask) {
  if (Traits(images.output).isInteger || WindowPixels(parameters.patchRadius) > PatchPass::kMostPatchPixels) {
    throw NotAccelerated("its output is of integers, or its patch has more than 343 pixels");
  }
  const auto measure = [=](const Surveyor& surveyor) {
    Sample sample{images.input};
    sample.skipsInfinities = !images.repeatsQuirks;
    const Moments range = surveyor({sample, {}, false}).moments;
    const auto [offset, gain] = images.repeatsQuirks || range.count == 0
                                    ? Scaling{}
                                    : ScalingOf(range.least, range.greatest, parameters.isRician);
    return Findings{offset, gain, (range.greatest + offset) * gain};
  };
  const auto plan = [=,
                     format = mask ? std::optional(mask->host.format) : std::nullopt](const Findings& found) {
    return NonLocalGraph(images, parameters, format, {found[0], found[1]}, found[2]).Build();
  };
  Operation operation = Surveying({0, measure, plan}, {0, 1, 1});
  operation.secondImages.assign(mask ? 1 : 0, mask.value_or(Array{}));
  return operation;
}

std::vector<Step> NonLocalSteps() {
  return {
      {"nonlocal-means",
       "AdaptiveNonLocalMeansDenoising",
       "Averages patches that look alike, as ANTs' DenoiseImage does. It finds the noise level itself",
       Yields::Evolved,
       {Choice("noise", "Rician is for the magnitudes of MR, and lessens their bias", {"gaussian", "rician"}),
        Integer("patch-radius", "How far a patch reaches").PerAxis().In(kPixels).From(0, 9).Default(1),
        Integer("search-radius", "How far away patches are sought")
            .PerAxis()
            .In(kPixels)
            .From(0, 20)
            .Default(2),
        Paired("mask", "Only the pixels where it is neither 0 nor NaN are changed").Otherwise("all")},
       DescribeNonLocalMeans}};
}

} // namespace voxa::detail
