#pragma once

#include "Engines/resampling/SampleRows.h"

namespace voxa::detail::cpu {

struct KernelFunctions {
  /// Reads a run of indices through a spline or a sinc.
  void (*sample)(const Source& source, const Places& indices, std::int64_t count, double* out);
};

/// As compiled for the instruction set at hand.
const KernelFunctions& KernelRows();

} // namespace voxa::detail::cpu
