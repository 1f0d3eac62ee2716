#pragma once

#include <optional>

#include "Engines/Holder.h"
#include "voxa/detail/Geometry.h"

/// The engines that find a change to a displacement field. Both compute in Float64.
namespace voxa::detail {

/// One step towards a field's inverse: `estimate - rate * error`, for those two inputs. An error that is
/// longer than `longest` pixels is first cut to that.
struct InverseStep {
  Triple perSpacing{};
  double rate = 0.5;
  double longest = 0;
  /// Along each axis of the field, the two indices at which the result is 0.
  std::optional<std::array<Extent, 2>> walls;
};

inline EngineFacts FactsOf(const InverseStep& /*step*/) {
  return EngineFacts({}, 60, PixelType::Float64).InPlace();
}

/// The force of Vercauteren's symmetric Demons. The inputs are the warped moving image and the fixed image.
///
/// With d the fixed pixel less the warped one, and g the weighted sum of their gradients, it is
/// `2 * d * g / (g * g + d * d * perNormalizer)`.
struct SymmetricForce {
  static constexpr double kLeastDenominator = 1e-9;

  Triple perSpacing{};
  Matrix direction = kIdentity;
  double ofWarped = 1; ///< Its gradient is one-sided at the border, and beside a pixel that is outside.
  double ofFixed = 1;  ///< Its gradient is 0 across the border.
  double perNormalizer = 0;
  double leastDifference = 0; ///< A smaller one gives no force.
  double outside = 0;         ///< A warped pixel of this value is outside the moving image, and has no force.
};

inline EngineFacts FactsOf(const SymmetricForce& /*force*/) {
  return {{Window{{1, 1, 1}}, Window{{1, 1, 1}}}, 120, PixelType::Float64};
}

namespace cpu {
void Run(const InverseStep& step, const Task& task, const Threads& threads);
void Run(const SymmetricForce& force, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const InverseStep& step, const Task& task, const Limits& limits);
Launch MakeLaunch(const SymmetricForce& force, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
