#pragma once

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/expression/Formula.h"

namespace voxa::detail::opencl {

/// Adds what formula.cl needs, to evaluate the formula at pixels that are counted from the start of
/// `visited`.
void AddFormula(Launch& launch, const Formula& formula, const Task& task, const Box& visited,
                const Limits& limits);

/// The list ends in a further 0, so that no array is empty.
void DefineList(Launch& launch, std::string_view name, const std::vector<int>& numbers);

} // namespace voxa::detail::opencl
