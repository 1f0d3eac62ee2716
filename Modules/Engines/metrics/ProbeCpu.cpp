#include <cfloat>
#include <cmath>

#include "Backends/CPU/Runs.h"
#include "Engines/metrics/RoughRows.h"
#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {
namespace {

class ProbeWorker {
public:
  ProbeWorker(const Probe& probe, const Task& task, const Extent& /*largestPiece*/)
      : m_Probe(probe),
        m_Task(task),
        m_Dimension(probe.dimension),
        m_Source{{Interpolation::Linear, m_Dimension}, task.inputs[1], task.inputs[1].box} {
    m_Source.sampling.fill = probe.givesValues ? probe.fill : NAN;
  }

  void operator()(const Box& piece) const {
    ForEachRow(piece, [&](Extent first) {
      for (; first[0] < piece.End(0); first[0] += kSampleRun) {
        const std::int64_t count = std::min(kSampleRun, piece.End(0) - first[0]);
        m_Probe.givesValues ? FindValues(first, count) : FindSlopes(first, count);
      }
    });
  }

private:
  enum Row { kWeights, kBefore, kInside, kAside, kResults, kRows = kResults + 3 };

  void FindPoints(const Extent& first, std::int64_t count) const {
    const Places points = m_Points.Get();
    m_Samples.lay(m_Probe.toPoint, m_Dimension, first, count, points);
    if (m_Task.inputs.size() > 2) {
      m_Samples.shift(m_Task.inputs[2].At(first), m_Task.inputs[2].format, count, points);
    }
    m_Samples.map(m_Probe.toImage, m_Dimension, points, count, points);
  }

  void FindValues(const Extent& first, std::int64_t count) const {
    FindPoints(first, count);
    m_Samples.map(m_Probe.toIndex, m_Dimension, m_Points.Get(), count, m_Indices.Get());
    const double* const values = m_Scratch[kResults];
    Sample(m_Source, m_Indices, count, m_Scratch[kResults], m_Scratch[kInside]);
    m_Rows.store(&values, count, m_Task.output.format, m_Task.output.At(first));
  }

  void FindSlopes(const Extent& first, std::int64_t count) const {
    double* const weights = m_Scratch[kWeights];
    m_Rows.load(m_Task.inputs[0].At(first), m_Task.inputs[0].format.type, count, 1, weights);
    if (!m_Probe.isWeighted) {
      std::for_each_n(weights, count, [](double& weight) { weight = weight * 0 + 1; });
    }
    if (std::none_of(weights, weights + count, [](double weight) { return std::abs(weight) > 0; })) {
      std::fill_n(m_Task.output.At(first), count * m_Task.output.format.Bytes(), std::byte{});
      return;
    }
    FindPoints(first, count);

    const std::array<double*, 3> results = {m_Scratch[kResults], m_Scratch[kResults + 1],
                                            m_Scratch[kResults + 2]};
    const bool isGradient = m_Source.image.format.components > 1;
    if (isGradient) {
      m_Samples.map(m_Probe.toIndex, m_Dimension, m_Points.Get(), count, m_Indices.Get());
      SampleVectors(m_Source, m_Indices, count, results.data());
    }
    for (int axis = 0; axis < m_Dimension; ++axis) {
      double* const result = results[axis];
      const double gain = m_Probe.gains[axis] / (isGradient ? 1 : m_Probe.spacing[axis]);
      const double* const before = m_Scratch[kBefore];
      if (!isGradient) {
        ReadAside(axis, -0.5, count, m_Scratch[kBefore]);
        ReadAside(axis, 0.5, count, result);
      }
      for (std::int64_t i = 0; i < count; ++i) {
        const double slope = (result[i] - before[i]) * gain * weights[i];
        result[i] = std::abs(slope) <= DBL_MAX ? slope : 0;
      }
    }
    m_Rows.store(results.data(), count, m_Task.output.format, m_Task.output.At(first));
  }

  /// Reads the image so many spacings from the points, along an axis of space.
  void ReadAside(int axis, double spacings, std::int64_t count, double* out) const {
    Places points = m_Points.Get();
    std::transform(points[axis], points[axis] + count, m_Scratch[kAside],
                   [shift = spacings * m_Probe.spacing[axis]](double place) { return place + shift; });
    points[axis] = m_Scratch[kAside];
    m_Samples.map(m_Probe.toIndex, m_Dimension, points, count, m_Indices.Get());
    Sample(m_Source, m_Indices, count, out, m_Scratch[kInside]);
  }

  const RowFunctions<double>& m_Rows = Rows<double>();
  const SampleFunctions& m_Samples = SampleRows();
  const Probe& m_Probe;
  const Task& m_Task;
  int m_Dimension;
  Source m_Source;
  PlaceBuffer m_Points;
  PlaceBuffer m_Indices;
  RowBuffer<double> m_Scratch{kSampleRun, kRows};
};

/// Float must resolve a thousandth of a pixel, and each pixel must have a neighbour.
bool CanBeRough(const Probe& probe, const Task& task) {
  const Volume& image = task.inputs[1];
  const auto [least, most] =
      std::minmax_element(image.box.size.begin(), image.box.size.begin() + probe.dimension);
  return probe.isRough && image.format == PixelFormat{PixelType::Float32} && *least > 1 && *most <= 4096 &&
         image.box.Pixels() <= INT32_MAX &&
         (task.inputs.size() < 3 || task.inputs[2].format.type == PixelType::Float32);
}

} // namespace

void Run(const Probe& probe, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = PlanPieces(task.box, threads.count);
  if (!CanBeRough(probe, task)) {
    return ForEachPiece<ProbeWorker>(pieces, probe, task, threads);
  }
  ForEachBox(pieces, threads, [&](const Box& piece) {
    RoughRows()(probe, task, piece);
    hwy::FlushStream();
  });
}

} // namespace voxa::detail::cpu
