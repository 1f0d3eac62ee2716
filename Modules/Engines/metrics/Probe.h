#pragma once

#include "Engines/Holder.h"
#include "voxa/detail/Geometry.h"

namespace voxa::detail {

/// An image's values at the points of a domain, or its gradient there times a weight for each. It computes in
/// Float64.
///
/// The inputs are the weights, the image, and perhaps a field that is added to the domain's points. For its
/// gradient a scalar image is interpolated half a spacing to either side, along each axis of space, and the
/// slope is 0 if either point is outside. An image with components is the gradient, and is interpolated. A
/// slope that is not finite becomes 0.
struct Probe {
  int dimension = 3;
  IndexToPoint toPoint; ///< Of the domain.
  Affine toImage;       ///< From those points to the image's.
  Affine toIndex;
  /// The CPU may compute in Float32, if that is the type of the field and of a scalar image. It is three
  /// times as fast.
  bool isRough = false;
  bool givesValues = false; ///< The weights then only give the domain its size.
  double fill = 0;          ///< The value outside the image.
  Triple spacing{};
  Triple gains{1, 1, 1};
  bool isWeighted = true; ///< Otherwise each weight but NaN counts as 1.
};

EngineFacts FactsOf(const Probe& probe);

namespace cpu {
void Run(const Probe& probe, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Probe& probe, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
