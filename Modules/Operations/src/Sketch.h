#pragma once

#include <vector>

#include "Processor.h"
#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// A task whose volumes have formats and boxes but no pixels, for asking what it would cost.
struct Sketch {
  const Engine& engine;
  Task task;
  double repeats = 1;
};

/// All that computing `box` of the output takes, the loop included. They refer to the operation.
std::vector<Sketch> SketchTasks(const Operation& operation, const Box& box, const Box& bounds);

/// Gives the task those of the operation's operands that the pass reads.
void AddOperands(const Pass& pass, const std::vector<Volume>& operands, Task& task);

/// The task of an assignment, with an output that has no pixels yet.
Task TaskOf(const Assignment& assignment, const std::vector<Volume>& registers,
            const std::vector<Volume>& operands);

} // namespace voxa::detail
