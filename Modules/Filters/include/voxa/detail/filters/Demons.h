#pragma once

#include <optional>
#include <tuple>

#include "voxa/detail/Operation.h"

/// Registration. The operation's input is the moving image, and its output a field on the fixed image's grid.
namespace voxa::detail {

/// What itk::ESMDemonsRegistrationFunction and its two filters add.
struct SymmetricDemons {
  enum class Gradient { Symmetric, Fixed, WarpedMoving }; ///< In ITK's order.
  enum class Update {
    Added,
    Composed,
    Exponential ///< Its exponential is composed.
  };

  Gradient gradient = Gradient::Symmetric;
  Update update = Update::Added;
  double longestStep = 0.5; ///< In pixels. There is no limit unless it is positive.
};

/// As itk::DemonsRegistrationFilter names them.
struct DemonsParameters {
  ImageFacts moving; ///< Its output type is that of the field.
  Grid fixed;
  PixelType fixedType = PixelType::Float32;
  Box box;                           ///< Of the field.
  std::optional<Triple> fieldSigma;  ///< In pixels. With none, the field is not smoothed.
  std::optional<Triple> updateSigma; ///< Likewise for each update.
  double maximumError = 0.1;
  unsigned int maximumKernelWidth = 30;
  bool usesMovingGradient = false;
  double intensityDifferenceThreshold = 0.001;
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::optional<SymmetricDemons> symmetric{};

  /// All that an observer can change between iterations.
  auto Settings() const {
    const SymmetricDemons more = symmetric.value_or(SymmetricDemons());
    return std::tuple(fieldSigma, updateSigma, maximumError, maximumKernelWidth, usesMovingGradient,
                      intensityDifferenceThreshold, more.gradient, more.update, more.longestStep);
  }
};

/// Without an initial field it starts from zero.
Operation Demons(const DemonsParameters& parameters, const Array& fixed, const std::optional<Array>& initial,
                 std::uint64_t iterations);

Loop::Part DemonsIteration(const DemonsParameters& parameters);

/// Three sums over the last iteration: of the squared differences, of the pixels that were compared, and of
/// the squared forces. For plain Demons they take half as long again as the iteration, and so are only found
/// on request.
std::vector<double> MeasureDemons(LoopState& state, const DemonsParameters& parameters);

} // namespace voxa::detail
