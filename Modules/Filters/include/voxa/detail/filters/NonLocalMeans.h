#pragma once

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// As itk::AdaptiveNonLocalMeansDenoisingImageFilter names them.
struct NonLocalMeansParameters {
  Extent searchRadius{};
  Extent patchRadius{};
  Extent meanRadius{};
  bool isRician = false;
  float epsilon = 1e-5F;
  float meanThreshold = 0.95F;
  float varianceThreshold = 0.5F;
  float smoothingVariance = 2;
};

Operation NonLocalMeans(const ImageFacts& images, const NonLocalMeansParameters& parameters,
                        const std::optional<Array>& mask);

} // namespace voxa::detail
