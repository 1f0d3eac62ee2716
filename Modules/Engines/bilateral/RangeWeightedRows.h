#pragma once

#include "Engines/bilateral/RangeWeighted.h"

namespace voxa::detail::cpu {

struct RangeWeightedFunctions {
  /// `lines` are the window's rows, y fastest, each from its first pixel. All rows are touched up to the next
  /// whole vector of float.
  void (*average)(const RangeWeighted& window, const double* const* lines, std::size_t count, double* out);
};

/// As compiled for the instruction set at hand.
const RangeWeightedFunctions& RangeWeightedRows();

} // namespace voxa::detail::cpu
