#pragma once

#include "Engines/patches/Patches.h"

namespace voxa::detail::cpu {

/// A row of pixels within padded copies of a pass's inputs, which all have the same strides.
struct PatchRow {
  struct Neighbour {
    Extent shift;
    std::int64_t offset;
  };

  std::array<const float*, 5> inputs{}; ///< At its first pixel.
  Extent first{};
  std::int64_t count = 0;
  Box bounds;
  std::vector<Neighbour> neighbours; ///< Within the search radius, but for the pixel itself.
  std::vector<std::int64_t> patch;   ///< The offset of each of its pixels.
  std::vector<std::int64_t> column;  ///< Those of them that have the x of its centre.

  // Scratch, which the function sizes.
  std::vector<float> weights;
  std::vector<std::int64_t> offsets;
  std::vector<float> sums;
};

struct PatchFunctions {
  void (*findLevels)(const PatchPass& pass, const PatchRow& row, float* out); ///< It writes whole vectors.
  void (*findEstimates)(const PatchPass& pass, PatchRow& row, float* out);
};

/// As compiled for the instruction set at hand.
const PatchFunctions& PatchRows();

} // namespace voxa::detail::cpu
