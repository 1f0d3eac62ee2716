#include "Filters/registration/Similarity.h"

#include <cmath>
#include <numeric>

#include "Engines/separable/SeparableWindow.h"

namespace voxa::detail {
namespace {

constexpr PixelType kDoubles = PixelType::Float64;

/// A formula whose first two inputs are the fixed and the moving values.
struct PairFormula : Formula {
  PairFormula() : Formula(kDoubles) {}

  Term Less(Term a, Term b) { return Apply(Kind::Subtract, a, b); }
  Term Over(Term a, Term b) { return Apply(Kind::Divide, a, b); }
  Term IfValid(Term term) { return Select(isValid, term, zero); }

  Term fixed = Pixel(0);
  Term moving = Pixel(1);
  Term zero = Constant(0);
  Term isValid = IsFinite(Add(fixed, moving));
};

/// The same, with the six sums over each window as its further inputs.
struct WindowFormula : PairFormula {
  Term count = Pixel(2);
  Term fixedSum = Pixel(3);
  Term movingSum = Pixel(4);
  Term fixedMean = Over(fixedSum, count);
  Term movingMean = Over(movingSum, count);
  Term fixedSquares = Centred(5, fixedMean, fixedSum);
  Term movingSquares = Centred(6, movingMean, movingSum);
  Term products = Centred(7, movingMean, fixedSum);
  Term bothSquares = Multiply(fixedSquares, movingSquares);
  Term ratio = Over(products, bothSquares);

private:
  Term Centred(int input, Term mean, Term sum) {
    const Term raw = Pixel(input);
    return Less(raw, Multiply(mean, sum));
  }
};

Value AddProduct(StepGraph& step, Value a, Value b) {
  return step.AddFormula({a, b}, kDoubles, [](Formula& f) {
    const Formula::Term first = f.Pixel(0);
    return f.Multiply(first, f.Pixel(1));
  });
}

} // namespace

HistogramAxis BinsBetween(double least, double greatest, std::int64_t bins) {
  const double width = (greatest - least) / static_cast<double>(bins - 4);
  return {least, greatest, width, least / width - 2};
}

Parzen ParzenOf(const MetricParameters& parameters) {
  const HistogramAxis& fixed = parameters.fixedBins;
  const HistogramAxis& moving = parameters.movingBins;
  return {parameters.bins, fixed.width,  fixed.offset,    moving.width,
          moving.offset,   moving.least, moving.greatest, parameters.isInFloat};
}

Similarity::Similarity(Executor& executor, const MetricParameters& parameters, Array fixed, Array moving,
                       std::vector<Array> others)
    : m_Executor(&executor),
      m_Parameters(parameters),
      m_Fixed(std::move(fixed)),
      m_Moving(std::move(moving)),
      m_Others(std::move(others)) {
  switch (parameters.kind) {
    case MetricKind::MutualInformation:
      MeasureInformation();
      break;
    case MetricKind::NeighbourhoodCorrelation:
      MeasureNeighbourhoods();
      break;
    case MetricKind::Correlation:
      MeasureCorrelation();
      break;
    case MetricKind::MeanSquares:
      MeasureSquares();
      break;
  }
}

/// Its inputs are the two images, and any sums over windows.
StepGraph Similarity::StartStep() const {
  StepGraph step(m_Fixed);
  step.Use(m_Moving);
  for (const Array& sums : m_Windows) {
    step.Use(sums);
  }
  return step;
}

void Similarity::MeasureInformation() {
  StepGraph step = StartStep();
  for (const Array& other : m_Others) {
    step.Use(other);
  }
  const JointHistogram histogram{ParzenOf(m_Parameters),
                                 m_Others.empty() ? 0 : m_Others[0].host.format.components,
                                 m_Fixed.host.box.Pixels()};
  step.Add(histogram, step.inputs, {kDoubles});
  m_Histogram = m_Executor->Read(step.Run(*m_Executor));

  const std::int64_t bins = m_Parameters.bins;
  const auto shareOf = [&](std::int64_t cell) { return m_Histogram[(cell + 1) * histogram.Columns() - 1]; };
  std::vector<double> ofRows(bins);
  std::vector<double> ofColumns(bins);
  for (std::int64_t cell = 0; cell < bins * bins; ++cell) {
    ofRows[cell / bins] += shareOf(cell);
    ofColumns[cell % bins] += shareOf(cell);
  }
  m_Count = std::round(std::accumulate(ofRows.begin(), ofRows.end(), 0.0));
  m_Factors.assign(bins * bins, 0);
  for (std::int64_t cell = 0; cell < bins * bins; ++cell) {
    if (shareOf(cell) > m_Parameters.epsilon * m_Count) {
      const double logRatio = std::log(shareOf(cell) / ofColumns[cell % bins]);
      m_Value -= shareOf(cell) / m_Count * (logRatio - std::log(ofRows[cell / bins] / m_Count));
      m_Factors[cell] = -logRatio / (m_Parameters.movingBins.width * m_Count);
    }
  }
}

void Similarity::MeasureNeighbourhoods() {
  SeparableWindow window;
  window.radius = m_Parameters.radius;
  window.border = Border::Shrink;
  StepGraph step = StartStep();
  PairFormula pair;
  const auto ifValid = [&](const std::vector<Value>& read) {
    PairFormula f;
    const Formula::Term result = f.IfValid(f.fixed);
    return step.Add(Expression{f, result}, read, m_Fixed.host.format);
  };
  const Value fixed = ifValid({0, 1});
  const Value moving = ifValid({1, 0});
  std::vector<Value> sums;
  const auto addSums = [&](Value terms) { sums.push_back(step.Add(window, {terms}, {kDoubles})); };
  addSums(step.Add(Expression{pair, pair.isValid}, {0, 1}, m_Fixed.host.format));
  addSums(fixed);
  addSums(moving);
  for (const auto& [a, b] : {std::pair(fixed, fixed), {moving, moving}, {fixed, moving}}) {
    addSums(AddProduct(step, a, b));
  }
  step.outputs = sums;
  m_Windows = step.RunAll(*m_Executor);

  WindowFormula f;
  const Formula::Term size = f.Apply(Formula::Kind::Abs, f.bothSquares);
  const Formula::Term varies = f.IsGreater(size, f.Constant(m_Parameters.epsilon));
  const Formula::Term square = f.Multiply(f.ratio, f.products);
  const Formula::Term correlation = f.Select(varies, square, f.Constant(1));
  std::vector<Formula::Term> terms = {f.isValid, f.IfValid(correlation)};
  step = StartStep();
  std::vector<Value> read = step.inputs;
  Formula summed = f;
  if (!m_Others.empty()) {
    // A formula has no room for a ninth input.
    read = {step.Add(Expression{f, terms[0]}, read, {kDoubles}),
            step.Add(Expression{f, terms[1]}, read, {kDoubles}), step.Use(m_Others[0])};
    summed = Formula(kDoubles);
    const Formula::Term times = summed.Pixel(2);
    terms = {summed.Multiply(times, summed.Pixel(0)), summed.Multiply(times, summed.Pixel(1))};
  }
  const std::vector<double> totals = step.Sum(*m_Executor, summed, terms, read, m_Fixed.host.box);
  m_Count = totals[0];
  m_Value = -totals[1] / m_Count;
}

void Similarity::MeasureCorrelation() {
  for (int pass = 0; pass < 2; ++pass) { // The second is about the means that the first finds.
    PairFormula f;
    const Formula::Term a = f.IfValid(f.Less(f.fixed, f.Constant(m_Means[0])));
    const Formula::Term b = f.IfValid(f.Less(f.moving, f.Constant(m_Means[1])));
    const std::vector<Formula::Term> terms = {f.isValid,       a, b, f.Multiply(a, a), f.Multiply(b, b),
                                              f.Multiply(a, b)};
    const std::vector<double> sums = StartStep().Sum(*m_Executor, f, terms, {0, 1}, m_Fixed.host.box);
    m_Count = sums[0];
    m_Means = {m_Means[0] + sums[1] / m_Count, m_Means[1] + sums[2] / m_Count};
    m_Covariance = {sums[3], sums[4], sums[5]};
  }
  const auto [fixed, moving, both] = m_Covariance;
  m_Value = fixed * moving > m_Parameters.epsilon ? -both * both / (fixed * moving) : 0;
}

void Similarity::MeasureSquares() {
  PairFormula f;
  const Formula::Term difference = f.IfValid(f.Less(f.fixed, f.moving));
  const std::vector<Formula::Term> terms = {f.isValid, f.Multiply(difference, difference)};
  const std::vector<double> sums = StartStep().Sum(*m_Executor, f, terms, {0, 1}, m_Fixed.host.box);
  m_Count = sums[0];
  m_Value = sums[1] / m_Count;
}

Array Similarity::NeighbourhoodWeights() const {
  WindowFormula f;
  const Formula::Term least = f.Apply(Formula::Kind::Minimum, f.fixedSquares, f.movingSquares);
  const Formula::Term varies = f.IsGreater(least, f.Constant(m_Parameters.epsilon));
  const Formula::Term gain = f.Multiply(f.ratio, f.fixedSquares);
  const Formula::Term expected = f.Multiply(gain, f.Less(f.moving, f.movingMean));
  const Formula::Term residual = f.Less(f.Less(f.fixed, f.fixedMean), expected);
  const Formula::Term weight = f.Select(varies, f.Multiply(f.Add(f.ratio, f.ratio), residual), f.zero);
  StepGraph step = StartStep();
  const Value weights = step.Add(Expression{f, weight}, step.inputs, {kDoubles});
  if (!m_Others.empty()) {
    AddProduct(step, weights, step.Use(m_Others[0]));
  }
  return step.Run(*m_Executor);
}

Array Similarity::Weights() const {
  if (m_Parameters.kind == MetricKind::NeighbourhoodCorrelation) {
    return NeighbourhoodWeights();
  }
  StepGraph step = StartStep();
  if (m_Parameters.kind == MetricKind::MutualInformation) {
    step.Add(ParzenWeights{ParzenOf(m_Parameters), m_Factors}, {0, 1}, {kDoubles});
    return step.Run(*m_Executor);
  }
  const auto [fixed, moving, both] = m_Covariance;
  const bool isSquares = m_Parameters.kind == MetricKind::MeanSquares;
  const double gain = isSquares ? 2 : m_Value != 0 ? 2 * both / (fixed * moving) : 0;
  PairFormula f;
  const Formula::Term a = f.Less(f.fixed, f.Constant(m_Means[0]));
  const Formula::Term b = f.Less(f.moving, f.Constant(m_Means[1]));
  const Formula::Term residual = f.Less(a, f.Multiply(b, f.Constant(isSquares ? 1 : both / moving)));
  const Formula::Term weight = f.Multiply(residual, f.Constant(gain));
  step.Add(Expression{f, weight}, {0, 1}, {kDoubles});
  return step.Run(*m_Executor);
}

double Similarity::GlobalShare() const {
  const MetricKind kind = m_Parameters.kind;
  return kind == MetricKind::MeanSquares || kind == MetricKind::NeighbourhoodCorrelation ? 1 / m_Count : 1;
}

Similarity Similarity::Swapped() const {
  Similarity swapped = *this;
  std::swap(swapped.m_Parameters.fixedBins, swapped.m_Parameters.movingBins);
  if (m_Parameters.kind == MetricKind::MutualInformation) {
    return {*m_Executor, swapped.m_Parameters, m_Moving, m_Fixed};
  }
  std::swap(swapped.m_Fixed, swapped.m_Moving);
  std::swap(swapped.m_Means[0], swapped.m_Means[1]);
  std::swap(swapped.m_Covariance[0], swapped.m_Covariance[1]);
  if (!m_Windows.empty()) {
    std::swap(swapped.m_Windows[1], swapped.m_Windows[2]);
    std::swap(swapped.m_Windows[3], swapped.m_Windows[4]);
  }
  return swapped;
}

} // namespace voxa::detail
