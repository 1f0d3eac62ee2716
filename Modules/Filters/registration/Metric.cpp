#include "Filters/registration/Metric.h"

#include <cmath>

#include "Engines/resampling/Gather.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/HostMemory.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

constexpr std::int64_t kRowPoints = 512;

Box BoxOfPoints(const MetricInputs& inputs) {
  const auto points = static_cast<std::int64_t>(inputs.points.size());
  return {{}, {kRowPoints, DivideUp(points, kRowPoints), 1}};
}

} // namespace

Operation CostOfMetric(const MetricParameters& parameters, const MetricInputs& inputs, double evaluations) {
  const bool takesWindows = parameters.kind == MetricKind::NeighbourhoodCorrelation;
  const Box box = inputs.points.empty() || takesWindows ? inputs.domain.Bounds() : BoxOfPoints(inputs);
  Gather gather{box, {}, {}, {}, {Interpolation::Linear, inputs.domain.dimension}};
  gather.movesEachPixel = true;
  Operation operation(inputs.moving.image.pixels.host.format.type);
  operation.AddSecondImage(inputs.fixed.image.pixels);
  operation.Add(gather, {0}, operation.Format(0));
  operation.grid = {{}, inputs.domain.dimension, box.start, box.size};
  return Proceeding(operation, {evaluations * (takesWindows ? 25 : 5), {}, true});
}

void PlaceImage(Executor& executor, MaskedImage& masked) {
  executor.Place(masked.image.pixels);
  if (masked.mask) {
    executor.Place(masked.mask->pixels);
  }
}

Metric::Metric(Executor& executor, const MetricParameters& parameters, MetricInputs inputs,
               const Triple& centre)
    : m_Executor(executor),
      m_Parameters(parameters),
      m_Inputs(std::move(inputs)),
      m_Centre(centre),
      m_ToPoint(ToPoint(m_Inputs.domain)),
      m_ToIndex(ToIndex(m_Inputs.domain)),
      m_Type(CommonType(m_Inputs.fixed.image.pixels.host.format.type,
                        m_Inputs.moving.image.pixels.host.format.type)),
      m_Domain(m_Inputs.domain) {
  PlaceImage(executor, m_Inputs.fixed);
  PlaceImage(executor, m_Inputs.moving);
  if (m_Inputs.gradients) {
    executor.Place(*m_Inputs.gradients);
  }
  if (!m_Inputs.points.empty() && parameters.kind == MetricKind::NeighbourhoodCorrelation) {
    CountVisits();
  } else if (!m_Inputs.points.empty()) {
    m_Domain = LayPoints();
  }
  MakeRough();
}

/// A histogram's bins are far coarser than float, unless all the values lie far from 0.
void Metric::MakeRough() {
  HistogramAxis& bins = m_Parameters.movingBins;
  const double largest = std::max(std::abs(bins.least), std::abs(bins.greatest));
  if (m_Parameters.kind != MetricKind::MutualInformation || largest > std::min(1000 * bins.width, 1e30) ||
      largest < 1e-20) {
    return;
  }
  StepGraph step(m_Inputs.moving.image.pixels);
  AddConversion(step, PixelType::Float32);
  m_RoughImage = step.nodes.empty() ? m_Inputs.moving.image.pixels : step.Run(m_Executor);
  bins.least = std::min(bins.least, NearestFloat(bins.least));
  bins.greatest = std::max(bins.greatest, NearestFloat(bins.greatest));
}

/// The points become a field on a grid whose own points are all 0.
Placement Metric::LayPoints() {
  const int dimension = m_Inputs.domain.dimension;
  Array field{AllocateHostVolume({PixelType::Float64, dimension}, BoxOfPoints(m_Inputs))};
  auto* next = reinterpret_cast<double*>(field.host.host);
  double* const end = next + field.host.box.Pixels() * dimension;
  for (const Triple& point : m_Inputs.points) {
    next = std::copy_n(point.begin(), dimension, next);
  }
  std::fill(next, end, 1e30); // Outside any image, and yet finite, since it is multiplied by a force of 0.
  m_Executor.Place(field);
  return {dimension, field.host.box, {{}, {}}, field};
}

/// Each point stands for its nearest pixel.
void Metric::CountVisits() {
  Array& visits =
      m_Visits.emplace_back(Array{AllocateHostVolume({PixelType::Float32}, m_Inputs.domain.Bounds())});
  auto* const counts = reinterpret_cast<float*>(visits.host.host);
  std::fill_n(counts, visits.host.box.Pixels(), 0.0F);
  for (std::int64_t number = 0; number < CountPoints(); ++number) {
    if (const std::int64_t pixel = PixelAt(number); pixel >= 0) {
      ++counts[pixel];
    }
  }
  m_Executor.Place(visits);
  m_Inputs.points.clear();
}

std::int64_t Metric::CountPoints() const {
  return m_Inputs.points.empty() ? m_Inputs.domain.Bounds().Pixels()
                                 : static_cast<std::int64_t>(m_Inputs.points.size());
}

Triple Metric::PointAt(std::int64_t number) const {
  if (!m_Inputs.points.empty()) {
    return m_Inputs.points[number];
  }
  return m_ToPoint(ToTriple(m_Inputs.domain.Bounds().Index(number)));
}

std::int64_t Metric::PixelAt(std::int64_t number) const {
  if (m_Inputs.points.empty()) {
    return number;
  }
  const Triple index = m_ToIndex(m_Inputs.points[number]);
  const Box bounds = m_Inputs.domain.Bounds();
  Extent pixel{};
  for (int axis = 0; axis < 3; ++axis) {
    const double nearest = std::floor(index[axis] + 0.5);
    if (!(nearest >= static_cast<double>(bounds.start[axis]) &&
          nearest < static_cast<double>(bounds.End(axis)))) {
      return -1;
    }
    pixel[axis] = static_cast<std::int64_t>(nearest);
  }
  return bounds.Offset(pixel);
}

const Array& Metric::Arms() {
  if (!m_Arms) {
    m_Arms = m_Domain.Arms(m_Executor, m_Centre, m_Inputs.fixed.image.pixels);
  }
  return *m_Arms;
}

Metric::Evaluation Metric::Evaluate(const Mapping& fixed, const Mapping& moving, bool forMoments) {
  const std::optional<Affine> map = fixed.fields.empty() ? std::optional(Folded(fixed)) : std::nullopt;
  if (!m_FixedValues || !map || !m_FixedMap || map->matrix != m_FixedMap->matrix ||
      map->offset != m_FixedMap->offset) {
    const Placement points = m_Domain.Moved(m_Executor, fixed);
    m_FixedValues = points.Masked(m_Executor, points.Values(m_Executor, m_Inputs.fixed.image, m_Type, NAN),
                                  m_Inputs.fixed);
    m_FixedMap = map;
  }
  const Placement placement = m_Domain.Moved(m_Executor, moving);
  SecondImage image = m_Inputs.moving.image;
  Placement reading = placement;
  if (m_RoughImage && moving.fields.empty()) {
    image.pixels = *m_RoughImage;
    reading = Placement(image.grid.dimension, Arms().host.box, {{}, m_Centre}, Arms())
                  .Rough()
                  .Moved(m_Executor, moving);
  }
  const Array values =
      placement.Masked(m_Executor, reading.Values(m_Executor, image, m_Type, NAN), m_Inputs.moving);
  std::vector<Array> others = m_Visits;
  if (forMoments && m_Parameters.kind == MetricKind::MutualInformation) {
    image.pixels = m_Inputs.gradients.value_or(image.pixels);
    others = {reading.Gradients(m_Executor, image, values, false, PixelType::Float32), Arms()};
  }
  return {placement, *m_FixedValues, values, {m_Executor, m_Parameters, *m_FixedValues, values, others}};
}

Array Metric::FindVectors(const Evaluation& evaluation, bool isForce, PixelType type) {
  const SecondImage& image = m_Inputs.moving.image;
  return evaluation.moving.Gradients(m_Executor, {image.grid, m_Inputs.gradients.value_or(image.pixels)},
                                     isForce ? evaluation.similarity.Weights() : evaluation.movingValues,
                                     isForce, type);
}

Metric::Moments Metric::FindMoments(const Evaluation& evaluation) {
  const int dimension = m_Inputs.domain.dimension;
  const std::size_t count = static_cast<std::size_t>(dimension) * (dimension + 1);
  const Similarity& similarity = evaluation.similarity;
  std::vector<double> sums(count);
  if (m_Parameters.kind == MetricKind::MutualInformation) {
    for (std::size_t cell = 0; cell < similarity.Factors().size(); ++cell) {
      for (std::size_t column = 0; column < count; ++column) {
        sums[column] += similarity.Factors()[cell] * similarity.Histogram()[cell * (count + 1) + column];
      }
    }
  } else {
    Formula formula(PixelType::Float64);
    std::vector<Formula::Term> terms;
    for (int axis = 0; axis < dimension; ++axis) {
      const Formula::Term force = terms.emplace_back(formula.Pixel(0, axis));
      for (int part = 0; part < dimension; ++part) {
        terms.push_back(formula.Multiply(force, formula.Pixel(1, part)));
      }
    }
    StepGraph step(FindVectors(evaluation, true, PixelType::Float64));
    sums = step.Sum(m_Executor, formula, terms, {0, step.Use(Arms())}, evaluation.movingValues.host.box);
  }
  Moments moments{};
  for (std::size_t entry = 0; entry < count; ++entry) {
    moments[entry / (dimension + 1)][entry % (dimension + 1)] = sums[entry] * similarity.GlobalShare();
  }
  return moments;
}

} // namespace voxa::detail
