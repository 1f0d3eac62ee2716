#pragma once

#include <optional>
#include <vector>

#include "Engines/Holder.h"
#include "Engines/expression/Formula.h"

/// The two engines that evaluate a formula: one gives it at each pixel, and the other adds it up.
namespace voxa::detail {

/// Each output pixel is a term of a formula that has no gradient, converted as a static_cast does. If
/// the output has components, each input has as many, and the formula is applied to each one.
struct Expression {
  Formula formula;
  Formula::Term result;

  /// Tests of the pixels, each of which has an entry in the node's counts. Counting here spares a second pass
  /// over memory.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::vector<Formula::Term> counted{};

  /// If the result selects between two constants, they are given here. Only the output's type need hold them.
  std::optional<std::array<double, 2>> Choices() const;
};

/// Such a task with components, as one whose rows are that much longer.
Task AsScalars(Task task);

/// Sums terms of a formula along each row, in a fixed order, so that the result repeats. Output pixel (y, z,
/// 0) has a component for each term, which is its sum over the row (y, z). So three of these in turn leave
/// one pixel. The output has the formula's type, which is real.
struct Reduce {
  Formula formula;
  std::vector<Formula::Term> summed;
  double gain = 1;         ///< Multiplies each sum.
  std::int64_t length = 1; ///< Of a row. It decides only the cost.

  /// The pixels of an input that a box of the output sums.
  static Box RowsOf(const Box& box, const Box& input) {
    return {{input.start[0], box.start[0], box.start[1]}, {input.size[0], box.size[0], box.size[1]}};
  }
};

/// Sums each component of an input of this real format.
Reduce SumOfRows(PixelFormat format, double gain, std::int64_t length);

EngineFacts FactsOf(const Expression& expression);
EngineFacts FactsOf(const Reduce& reduce);

namespace cpu {
void Run(const Expression& expression, const Task& task, const Threads& threads);
void Run(const Reduce& reduce, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Expression& expression, const Task& task, const Limits& limits);
Launch MakeLaunch(const Reduce& reduce, const Task& task, const Limits& limits);
} // namespace opencl

} // namespace voxa::detail
