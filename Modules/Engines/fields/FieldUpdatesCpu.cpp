#include <cmath>

#include "Backends/CPU/Runs.h"
#include "Engines/fields/FieldUpdates.h"

namespace voxa::detail::cpu {
namespace {

template <typename Real>
void StepTowardsInverse(const InverseStep& step, const Task& task, const Box& piece) {
  const int dimension = task.output.format.components;
  ForEachRow(piece, [&](Extent pixel) {
    const auto* estimate = reinterpret_cast<const Real*>(task.inputs[0].At(pixel));
    const auto* error = reinterpret_cast<const Real*>(task.inputs[1].At(pixel));
    auto* out = reinterpret_cast<Real*>(task.output.At(pixel));
    for (; pixel[0] < piece.End(0); ++pixel[0]) {
      double square = 0;
      bool isWall = false;
      for (int axis = 0; axis < dimension; ++axis) {
        const double pixels = error[axis] * step.perSpacing[axis];
        square += pixels * pixels;
        isWall = isWall || (step.walls &&
                            (pixel[axis] == (*step.walls)[0][axis] || pixel[axis] == (*step.walls)[1][axis]));
      }
      const double rate =
          step.rate * (square > step.longest * step.longest ? step.longest / std::sqrt(square) : 1);
      for (int axis = 0; axis < dimension; ++axis, ++estimate, ++error) {
        *out++ = isWall ? 0 : static_cast<Real>(*estimate - rate * *error);
      }
    }
  });
}

class SymmetricWorker {
public:
  SymmetricWorker(const SymmetricForce& force, const Task& task, const Extent& largestPiece)
      : m_Force(force), m_Task(task), m_Scratch(largestPiece[0], kRows) {}

  void operator()(const Box& piece) const {
    ForEachRow(piece, [&](const Extent& first) {
      const Box row{first, {piece.size[0], 1, 1}};
      Load(0, row, 0, 0, m_Force.outside, m_Scratch[kWarped]);
      Load(1, row, 0, 0, 0, m_Scratch[kFixed]);
      for (int axis = 0; axis < 3; ++axis) {
        FindSlopes(row, axis);
      }
      FindForces(piece.size[0]);
      const std::array<const double*, 3> forces = {m_Scratch[kVectors], m_Scratch[kVectors + 1],
                                                   m_Scratch[kVectors + 2]};
      m_Rows.store(forces.data(), piece.size[0], m_Task.output.format, m_Task.output.At(first));
    });
  }

private:
  enum Row { kWarped, kFixed, kBefore, kAfter, kVectors, kRows = kVectors + 3 };

  /// A row of an input, moved along an axis. Its pixels beyond the image are `beyond`.
  void Load(std::size_t input, Box row, int axis, int shift, double beyond, double* out) const {
    row.start[axis] += shift;
    const Box part = Intersect(row, m_Task.bounds);
    const std::int64_t known = part.IsEmpty() ? 0 : part.size[0];
    double* const first = out + (part.IsEmpty() ? 0 : part.start[0] - row.start[0]);
    if (known > 0) {
      m_Rows.load(m_Task.inputs[input].At(part.start), m_Task.inputs[input].format.type, known, 1, first);
    }
    std::fill(out, first, beyond);
    std::fill(first + known, out + row.size[0], beyond);
  }

  void FindSlopes(const Box& row, int axis) const {
    const double outside = m_Force.outside;
    const double* const own = m_Scratch[kWarped];
    double* const before = m_Scratch[kBefore];
    double* const after = m_Scratch[kAfter];
    double* const slopes = m_Scratch[kVectors + axis];
    Load(0, row, axis, -1, outside, before);
    Load(0, row, axis, 1, outside, after);
    const double ofWarped = m_Force.ofWarped * m_Force.perSpacing[axis];
    for (std::int64_t x = 0; x < row.size[0]; ++x) {
      const double rise =
          (after[x] != outside ? after[x] : own[x]) - (before[x] != outside ? before[x] : own[x]);
      slopes[x] = rise * (after[x] != outside && before[x] != outside ? ofWarped / 2 : ofWarped);
    }

    Extent inwards{};
    inwards[axis] = -1;
    if (const Box inner = Intersect(row, Grow(m_Task.bounds, inwards)); !inner.IsEmpty()) {
      Load(1, inner, axis, -1, 0, before);
      Load(1, inner, axis, 1, 0, after);
      double* const within = slopes + (inner.start[0] - row.start[0]);
      const double ofFixed = m_Force.ofFixed * m_Force.perSpacing[axis] / 2;
      for (std::int64_t x = 0; x < inner.size[0]; ++x) {
        within[x] += (after[x] - before[x]) * ofFixed;
      }
    }
  }

  void FindForces(std::int64_t count) const {
    const SymmetricForce force = m_Force;
    const Affine turn{force.direction};
    for (std::int64_t x = 0; x < count; ++x) {
      const Triple g = turn({m_Scratch[kVectors][x], m_Scratch[kVectors + 1][x], m_Scratch[kVectors + 2][x]});
      const double d = m_Scratch[kFixed][x] - m_Scratch[kWarped][x];
      const double denominator = g[0] * g[0] + g[1] * g[1] + g[2] * g[2] + d * d * force.perNormalizer;
      const bool rests = m_Scratch[kWarped][x] == force.outside || std::abs(d) < force.leastDifference ||
                         denominator < SymmetricForce::kLeastDenominator;
      const double factor = 2 * d / denominator;
      for (int axis = 0; axis < 3; ++axis) {
        m_Scratch[kVectors + axis][x] = rests ? 0 : factor * g[axis];
      }
    }
  }

  const RowFunctions<double>& m_Rows = Rows<double>();
  const SymmetricForce& m_Force;
  const Task& m_Task;
  RowBuffer<double> m_Scratch;
};

} // namespace

void Run(const InverseStep& step, const Task& task, const Threads& threads) {
  const auto run =
      task.output.format.type == PixelType::Float32 ? StepTowardsInverse<float> : StepTowardsInverse<double>;
  ForEachBox(PlanPieces(task.box, threads.count), threads, [&](const Box& piece) { run(step, task, piece); });
}

void Run(const SymmetricForce& force, const Task& task, const Threads& threads) {
  ForEachPiece<SymmetricWorker>(Split(task.box, {512, 32, 16}), force, task, threads);
}

} // namespace voxa::detail::cpu
