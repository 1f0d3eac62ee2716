#pragma once

#include <vector>

#include "Engines/Holder.h"

/// The engines of Mattes' mutual information. Their first two inputs are the fixed and the moving values at
/// the same points, in one real type. Both compute in Float64.
namespace voxa::detail {

/// How a pair of values falls into a square table of cells, which has a row for each fixed bin. It is shared
/// among four cells in a row, by a cubic B-spline. A pair with a NaN is left out.
struct Parzen {
  std::int64_t bins = 0;
  double fixedWidth = 1; ///< A value's place among the bins is `value / width - offset`.
  double fixedOffset = 0;
  double movingWidth = 1;
  double movingOffset = 0;
  double least = 0; ///< A moving value beyond these two is left out.
  double greatest = 0;
  bool isInFloat = false; ///< The fixed place is rounded as in float.

  std::int64_t Cells() const { return bins * bins; }
};

/// The output has a row for each cell, which ends in the sum of its shares.
///
/// Two further inputs, of Float32, may give a gradient and an arm for each point. The row then begins with
/// sums of the spline's slope, times each component of the gradient, times 1 and each component of the arm.
struct JointHistogram {
  Parzen parzen;
  int dimension = 0;       ///< Of those inputs; 0 without them.
  std::int64_t points = 1; ///< It decides only the cost.

  int Columns() const { return dimension * (dimension + 1) + 1; }
};

/// At each point, the sum over its cells of the spline's slope times the cell's factor.
struct ParzenWeights {
  Parzen parzen;
  std::vector<double> factors;
};

EngineFacts FactsOf(const JointHistogram& histogram);
EngineFacts FactsOf(const ParzenWeights& weights);

namespace cpu {
void Run(const JointHistogram& histogram, const Task& task, const Threads& threads);
void Run(const ParzenWeights& weights, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const JointHistogram& histogram, const Task& task, const Limits& limits);
Launch MakeLaunch(const ParzenWeights& weights, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
