#pragma once

#include <tuple>

#include "voxa/detail/Measures.h"

namespace voxa::detail::cpu {

/// The moments of a row, without the count of NaN. As in RowFunctions, it is read up to the next whole
/// vector.
template <typename Work>
using MeasureFunction = Moments (*)(const Work* row, std::size_t count, bool findsSums);

/// As compiled for the instruction set at hand.
const std::tuple<MeasureFunction<float>, MeasureFunction<double>>& MomentRows();

} // namespace voxa::detail::cpu
