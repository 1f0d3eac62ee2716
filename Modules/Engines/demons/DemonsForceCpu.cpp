#include "Backends/CPU/Tiles.h"
#include "Engines/demons/Demons.h"
#include "Engines/demons/DemonsRows.h"
#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {
namespace {

template <typename Real>
class ForceWorker {
public:
  ForceWorker(const DemonsForce& demons, const Task& task, const Extent& /*largestPiece*/)
      : m_Demons(demons),
        m_Task(task),
        m_Field(task.inputs[0]),
        m_Fixed(task.inputs[2]),
        m_Moving{{Interpolation::Linear, demons.dimension}, task.inputs[1], task.inputs[1].box} {}

  void operator()(const Box& piece) const {
    if (m_Demons.kind != DemonsForce::Kind::RowSums) {
      ForEachRow(piece, [&](const Extent& row) {
        ForEachRun(row, piece.size[0], [&](const Extent& first, std::int64_t count) { Store(first, count); });
      });
      return;
    }
    ForEachRow(piece, [&](Extent sum) {
      for (; sum[0] < piece.End(0); ++sum[0]) {
        const Extent& start = m_Field.box.start;
        Triple totals{};
        ForEachRun({start[0], start[1] + sum[0], start[2] + sum[1]}, m_Field.box.size[0],
                   [&](const Extent& /*first*/, std::int64_t count) { AddUp(count, totals); });
        std::copy(totals.begin(), totals.end(), reinterpret_cast<double*>(m_Task.output.At(sum)));
      }
    });
  }

private:
  /// The vectors are the gradients, and then the forces.
  enum Row { kDifference, kIsInside, kBefore, kAfter, kVectors, kSpare = kVectors + 3, kRows = kSpare + 3 };

  Places Vectors() const { return {m_Scratch[kVectors], m_Scratch[kVectors + 1], m_Scratch[kVectors + 2]}; }

  /// Calls `visit` for each run of the row, with its forces found.
  template <typename Visit>
  void ForEachRun(const Extent& row, std::int64_t width, const Visit& visit) const {
    for (std::int64_t done = 0; done < width; done += kSampleRun) {
      const Extent first = {row[0] + done, row[1], row[2]};
      const std::int64_t count = std::min(kSampleRun, width - done);
      FindDifferences(first, count);
      m_Demons.usesMovingGradient ? FindMovingGradients(count) : FindFixedGradients(first, count);
      DemonsRows()(m_Demons, m_Scratch[kDifference], m_Scratch[kIsInside], count, Vectors());
      visit(first, count);
    }
  }

  void LoadFixed(const Extent& first, std::int64_t count, double* row) const {
    m_Rows.load(m_Fixed.At(first), m_Fixed.format.type, count, 1, row);
  }

  void FindDifferences(const Extent& first, std::int64_t count) const {
    m_Samples.lay(m_Demons.toPoint, m_Demons.dimension, first, count, m_Points.Get());
    m_Samples.shift(m_Field.At(first), m_Field.format, count, m_Points.Get());
    m_Samples.map(m_Demons.toIndex, m_Demons.dimension, m_Points.Get(), count, m_Indices.Get());
    Sample(m_Moving, m_Indices, count, m_Scratch[kAfter], m_Scratch[kIsInside]);
    LoadFixed(first, count, m_Scratch[kBefore]);
    const std::array<const double*, 2> terms = {m_Scratch[kBefore], m_Scratch[kAfter]};
    m_Rows.sum(terms.data(), std::array{1.0, -1.0}.data(), 2, count, m_Scratch[kDifference]);
  }

  /// Central differences, or 0 across the image's border.
  void FindFixedGradients(const Extent& first, std::int64_t count) const {
    std::array<const double*, 3> slopes{};
    for (int axis = 0; axis < m_Demons.dimension; ++axis) {
      double* slope = m_Scratch[kSpare + axis];
      slopes[axis] = slope;
      std::fill_n(slope, count, 0);
      Extent radius{};
      radius[axis] = -1;
      const Box inner = Intersect({first, {count, 1, 1}}, Grow(m_Fixed.box, radius));
      if (inner.IsEmpty()) {
        continue;
      }
      double* before = m_Scratch[kBefore];
      double* after = m_Scratch[kAfter];
      Extent at = inner.start;
      at[axis] -= 1;
      LoadFixed(at, inner.size[0], before);
      at[axis] += 2;
      LoadFixed(at, inner.size[0], after);
      const double scale = 0.5 / m_Demons.spacing[axis];
      std::transform(after, after + inner.size[0], before, slope + (inner.start[0] - first[0]),
                     [=](double a, double b) { return (a - b) * scale; });
    }
    for (int axis = 0; axis < m_Demons.dimension; ++axis) {
      m_Rows.sum(slopes.data(), m_Demons.direction[axis].data(), m_Demons.dimension, count,
                 m_Scratch[kVectors + axis]);
    }
  }

  /// Across half a pixel either way along each axis of space, or 0 where that leaves the image.
  void FindMovingGradients(std::int64_t count) const {
    for (int axis = 0; axis < m_Demons.dimension; ++axis) {
      double* gradient = m_Scratch[kVectors + axis];

      for (const Row side : {kBefore, kAfter}) {
        Affine shift;
        shift.offset[axis] = (side == kBefore ? -0.5 : 0.5) * m_Demons.spacing[axis];
        m_Samples.map(shift, m_Demons.dimension, m_Points.Get(), count, m_Indices.Get());
        m_Samples.map(m_Demons.toIndex, m_Demons.dimension, m_Indices.Get(), count, m_Indices.Get());
        Sample(m_Moving, m_Indices, count, m_Scratch[side], m_Scratch[kSpare + side - kBefore]);
      }
      for (std::int64_t i = 0; i < count; ++i) {
        gradient[i] = m_Scratch[kSpare][i] * m_Scratch[kSpare + 1][i] != 0
                          ? (m_Scratch[kAfter][i] - m_Scratch[kBefore][i]) / m_Demons.spacing[axis]
                          : 0;
      }
    }
  }

  void Store(const Extent& first, std::int64_t count) const {
    m_Rows.store(Vectors().data(), count, m_Task.output.format, m_Task.output.At(first));
    if (m_Demons.kind == DemonsForce::Kind::FieldAndForce) {
      auto* out = reinterpret_cast<Real*>(m_Task.output.At(first));
      std::transform(out, out + count * m_Demons.dimension, reinterpret_cast<const Real*>(m_Field.At(first)),
                     out, std::plus());
    }
  }

  void AddUp(std::int64_t count, Triple& totals) const {
    for (std::int64_t i = 0; i < count; ++i) {
      if (m_Scratch[kIsInside][i] != 0) {
        totals[0] += m_Scratch[kDifference][i] * m_Scratch[kDifference][i];
        totals[1] += 1;
        for (int axis = 0; axis < m_Demons.dimension; ++axis) {
          totals[2] += m_Scratch[kVectors + axis][i] * m_Scratch[kVectors + axis][i];
        }
      }
    }
  }

  const RowFunctions<double>& m_Rows = Rows<double>();
  const SampleFunctions& m_Samples = SampleRows();
  const DemonsForce& m_Demons;
  const Task& m_Task;
  const Volume& m_Field;
  const Volume& m_Fixed;
  Source m_Moving;
  PlaceBuffer m_Points;
  PlaceBuffer m_Indices;
  RowBuffer<double> m_Scratch{kSampleRun, kRows};
};

} // namespace

void Run(const DemonsForce& demons, const Task& task, const Threads& threads) {
  const bool sums = demons.kind == DemonsForce::Kind::RowSums;
  const std::vector<Box> pieces = Split(task.box, sums ? Extent{32, 8, 1} : Extent{4 * kSampleRun, 32, 16});
  ForEachPieceIn<ForceWorker>(task.inputs[0].format.type, pieces, demons, task, threads);
}

} // namespace voxa::detail::cpu
