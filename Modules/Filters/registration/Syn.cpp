#include "Filters/registration/Syn.h"

#include <cmath>
#include <cstring>

#include "Engines/demons/Demons.h"
#include "Engines/statistics/Blocks.h"
#include "Filters/pointwise/Formulas.h"
#include "Filters/registration/Metric.h"
#include "Filters/smoothing/Weights.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/RecursiveGaussian.h"

namespace voxa::detail {
namespace {

FieldPass Mixing(const Grid& domain, double ofFirst, double ofSecond, bool hasWalls) {
  FieldPass pass{static_cast<float>(ofFirst), static_cast<float>(ofSecond), false, hasWalls};
  for (int axis = 0; axis < domain.dimension; ++axis) {
    pass.perSpacing[axis] = 1 / domain.spacing[axis];
  }
  return pass;
}

FieldPass Composing(const Grid& domain, double ofSecond = 1) {
  FieldPass pass = Mixing(domain, 1, ofSecond, false);
  pass.composes = true;
  pass.toSteps = ToIndex(domain).matrix;
  return pass;
}

/// What follows a blur: below a variance of 0.5 it takes back some of the field as it was. The border becomes
/// 0.
FieldPass Blending(const Grid& domain, double variance) {
  const double ofBlurred = variance > 0 && variance < 0.5 ? 1 - variance / 0.5 : 1;
  return Mixing(domain, ofBlurred, 1 - ofBlurred, variance > 0);
}

StepGraph StepOf(const FieldPass& pass, const Array& first, const Array& second) {
  StepGraph step(first);
  step.Add(pass, {0, step.Use(second)}, first.host.format);
  return step;
}

HistogramAxis BinsOf(Executor& executor, const Array& values, std::int64_t bins) {
  Formula formula = FormulaIn(values.host.format.type);
  const Formula::Term always = formula.Constant(1);
  StepGraph step(values);
  step.Add(BlockMoments{Blocks(values.host.box), formula, kPixel, always, false}, {0}, BlockMoments::kFormat);
  const std::vector<double> blocks = executor.Read(step.Run(executor));
  const Moments total = MergeBlocks(blocks.data(), blocks.size() * sizeof(double));
  if (!(total.least < total.greatest)) {
    throw Error("an image is constant, or has no pixels, within its mask and the domain");
  }
  return BinsBetween(total.least, total.greatest, bins);
}

} // namespace

Syn::Syn(Executor& executor, const Grid& domain, std::array<SynHalf, 2> halves, const Threads& threads)
    : m_Executor(executor), m_Domain(domain), m_Halves(std::move(halves)) {
  for (SynHalf& half : m_Halves) {
    PlaceImage(executor, half.source);
    executor.Place(half.toMiddle);
    executor.Place(half.fromMiddle);
    for (Array& field : half.initial.fields) {
      field = {AsType(field.host, PixelType::Float32, threads)};
      executor.Place(field);
    }
  }
}

Syn::Measured Syn::Measure(const FieldPass& pass, const Array& first, const Array& second) const {
  StepGraph step = StepOf(pass, first, second);
  step.AddCounts(2);
  const std::vector<Array> results = step.RunAll(m_Executor);
  const std::vector<double> halves = m_Executor.Read(results[1]);
  const auto bits = static_cast<std::uint32_t>(halves[2]);
  float greatest = 0;
  std::memcpy(&greatest, &bits, sizeof greatest);
  const double sum = (halves[0] + halves[1] * 0x1p32) / FieldPass::kWholeLength;
  return {results[0], sum / static_cast<double>(m_Domain.Bounds().Pixels()), greatest};
}

Array Syn::Force(const SynParameters& parameters, const Array& weights, const Array& warped) const {
  SecondImage image{m_Domain, warped};
  if (parameters.filtersGradients) {
    const double sigma =
        *std::max_element(m_Domain.spacing.begin(), m_Domain.spacing.begin() + m_Domain.dimension);
    const PixelType type = warped.host.format.type;
    image.pixels = m_Executor.Step(
        GradientRecursiveGaussian({m_Domain, type, type}, {sigma, sigma, sigma}, true, true), {warped})[0];
  }
  return Placement(m_Domain).Rough().Gradients(m_Executor, image, weights, true, PixelType::Float32,
                                               parameters.weights);
}

Array Syn::Blurred(const Array& field, double variance) const {
  if (variance <= 0) {
    return field;
  }
  StepGraph step(field);
  for (int axis = 0; axis < m_Domain.dimension; ++axis) {
    const auto widest = static_cast<unsigned int>(m_Domain.size[axis]);
    step.Add(FieldBlur{axis, StockGaussianWeights(variance, 0.001, widest)}, {step.Last()},
             field.host.format);
  }
  return step.Run(m_Executor);
}

/// As itk::InvertDisplacementFieldImageFilter does by default.
Array Syn::Inverted(const Array& field, Array estimate) const {
  constexpr int kMostIterations = 20;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const Measured errors = Measure(Composing(m_Domain), estimate, field);
    const double rate = iteration == 0 ? 0.75 : 0.5;
    FieldPass step = Mixing(m_Domain, 1, -rate, true);
    step.longest = static_cast<float>(rate * errors.greatest);
    estimate = StepOf(step, estimate, errors.field).Run(m_Executor);
    if (!(errors.greatest > 0.1 && errors.mean > 0.001)) {
      break;
    }
  }
  return estimate;
}

double Syn::Advance(const SynParameters& parameters) {
  const PixelType type = CommonType(m_Halves[0].source.image.pixels.host.format.type,
                                    m_Halves[1].source.image.pixels.host.format.type);
  std::array<Array, 2> warped;
  std::array<Array, 2> masked;
  MetricParameters metric = parameters.metric;
  const bool hasBins = metric.kind == MetricKind::MutualInformation;
  for (std::size_t side = 0; side < 2; ++side) {
    const SynHalf& half = m_Halves[side];
    const Placement placement = Placement(m_Domain, half.fromMiddle).Rough().Moved(m_Executor, half.initial);
    warped[side] = placement.Values(m_Executor, half.source.image, type, parameters.fill);
    masked[side] = placement.Masked(m_Executor, warped[side], half.source);
    if (hasBins) {
      (side == 0 ? metric.fixedBins : metric.movingBins) = BinsOf(m_Executor, masked[side], metric.bins);
    }
  }

  // Each half follows the other image's gradient.
  double value = 0;
  std::array<Array, 2> updates;
  std::array<double, 2> scales{};
  std::optional<Similarity> similarity(std::in_place, m_Executor, metric, masked[0], masked[1]);
  if (hasBins && similarity->GetCount() == 0) {
    throw Error("the images do not overlap");
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (side == 1) {
      similarity = similarity->Swapped();
    }
    value += similarity->GetValue() / 2;
    const Array force = Force(parameters, similarity->Weights(), warped[1 - side]);
    const Measured update = Measure(Blending(m_Domain, parameters.updateVariance),
                                    Blurred(force, parameters.updateVariance), force);
    updates[side] = update.field;
    scales[side] = parameters.learningRate / (update.greatest > 0 ? update.greatest : 1);
  }
  similarity.reset();
  if (parameters.averagesUpdates) {
    updates.fill(
        StepOf(Mixing(m_Domain, scales[0], -scales[1], false), updates[0], updates[1]).Run(m_Executor));
    scales = {1, -1};
  }

  for (std::size_t side = 0; side < 2; ++side) {
    SynHalf& half = m_Halves[side];
    Array total = StepOf(Composing(m_Domain, scales[side]), half.toMiddle, updates[side]).Run(m_Executor);
    if (const double variance = parameters.totalVariance; variance > 0) {
      total = StepOf(Blending(m_Domain, variance), Blurred(total, variance), total).Run(m_Executor);
    }
    half.fromMiddle = Inverted(total, half.fromMiddle);
    half.toMiddle = Inverted(half.fromMiddle, total);
  }
  return value;
}

Array Syn::Joined(std::size_t from) const {
  return StepOf(Composing(m_Domain), m_Halves[from].toMiddle, m_Halves[1 - from].fromMiddle).Run(m_Executor);
}

/// ITK fits the line as a B-spline of order 1 to scattered data, which is no least-squares fit.
std::optional<double> ConvergenceWindow::Add(double value) {
  constexpr double kInset =
      1e-4; // Of the last value. It shifts the result by as much as the usual threshold.
  m_Total += std::abs(value);
  m_Values.push_back(value);
  if (m_Values.size() > m_Size) {
    m_Values.pop_front();
  }
  if (m_Values.size() < m_Size) {
    return std::nullopt;
  }
  std::array<double, 2> sums{}; // For each end of the line.
  std::array<double, 2> weights{};
  for (std::size_t place = 0; place < m_Size; ++place) {
    const double late = std::min(static_cast<double>(place) / static_cast<double>(m_Size - 1), 1 - kInset);
    const std::array<double, 2> shares = {1 - late, late};
    for (std::size_t end = 0; end < 2; ++end) {
      const double weight = shares[end] * shares[end];
      sums[end] += weight * shares[end] * m_Values[place] / (shares[0] * shares[0] + shares[1] * shares[1]);
      weights[end] += weight;
    }
  }
  return (sums[0] / weights[0] - sums[1] / weights[1]) / m_Total;
}

} // namespace voxa::detail
