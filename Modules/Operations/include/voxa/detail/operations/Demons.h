#pragma once

#include <optional>

#include "voxa/detail/Operation.h"

/// Registration. The operation's input is the moving image, and its output a field on the fixed image's grid.
namespace voxa::detail {

/// As itk::DemonsRegistrationFilter names them.
struct DemonsParameters {
  /// After a measuring round, this register holds three sums: of the squared differences, of the pixels that
  /// were compared, and of the squared forces.
  static constexpr Slot kSums = 1;

  ImageFacts moving; ///< Its output type is that of the field.
  ImageFacts fixed;
  PixelType fixedType = PixelType::Float32;
  Box box;                           ///< Of the field.
  std::optional<Triple> fieldSigma;  ///< In pixels. With none, the field is not smoothed.
  std::optional<Triple> updateSigma; ///< Likewise for each update.
  double maximumError = 0.1;
  unsigned int maximumKernelWidth = 30;
  bool usesMovingGradient = false;
  double intensityDifferenceThreshold = 0.001;
};

/// Without an initial field it starts from zero.
Operation Demons(const DemonsParameters& parameters, const MirroredVolume& fixed,
                 const std::optional<MirroredVolume>& initial, std::uint64_t iterations);

Round DemonsRound(const DemonsParameters& parameters);

/// Finds the sums of the iteration just before it. That takes half as long again, so it is a round of its
/// own.
Round DemonsMeasurement(const DemonsParameters& parameters);

} // namespace voxa::detail
