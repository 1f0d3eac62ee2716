#pragma once

#include <array>

#include "Engines/metrics/Parzen.h"

namespace voxa::detail::cpu {

/// Where a run of pairs falls in the table.
struct ParzenRun {
  static constexpr std::int64_t kLength = 256;

  std::int64_t count;
  std::array<std::int32_t, kLength> cells; ///< The first of each pair's four; negative if it is left out.
  std::array<double, kLength> fractions;   ///< How far it lies from the second towards the third.

  std::array<double, 4> SlopesAt(std::int64_t i) const {
    const double t = fractions[i];
    return {(1 - t) * (1 - t) * 0.5, t * (2 - 1.5 * t), t * (1.5 * t - 1) - 0.5, t * t * -0.5};
  }
};

/// The vector code of mutual information.
struct ParzenFunctions {
  /// The run has its count.
  void (*place)(const Parzen& parzen, PixelType type, const std::byte* fixed, const std::byte* moving,
                ParzenRun& run);
  /// Adds to the table of a JointHistogram of this dimension.
  void (*add)(const ParzenRun& run, int dimension, const float* gradients, const float* arms, double* table);
};

/// As compiled for the instruction set at hand.
const ParzenFunctions& ParzenRows();

} // namespace voxa::detail::cpu
