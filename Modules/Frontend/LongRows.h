#pragma once

#include "Filters/Steps.h"

namespace voxa::detail {

/// Whether every engine gives the same pixels in any order of the axes.
bool IgnoresAxisOrder(const Graph& graph);

/// Both back ends work along rows, and are slow where those are short. If they are, and the step treats its
/// axes alike, this gives `operation`'s result by way of a transposed image. Otherwise it gives `operation`.
Operation WithLongRows(Operation operation, const Step& step, const ImageFacts& images,
                       const Arguments& arguments, const StepContext& context);

} // namespace voxa::detail
