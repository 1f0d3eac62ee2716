#pragma once

#include "Engines/Holder.h"
#include "voxa/detail/Geometry.h"

namespace voxa::detail {

/// An image's gradient at the points of a domain, times a weight for each. It computes in Float64.
///
/// The inputs are the weights, the image, and perhaps a field that is added to the domain's points. A scalar
/// image is interpolated half a spacing to either side, along each axis of space, and the slope is 0 if
/// either point is outside. An image with components is the gradient, and is interpolated. A result that is
/// not finite becomes 0.
struct Slopes {
  IndexToPoint toPoint; ///< Of the domain.
  Affine toImage;       ///< From those points to the image's.
  Affine toIndex;
  Triple spacing{};
  Triple gains{1, 1, 1};
  bool isWeighted = true; ///< Otherwise each weight but NaN counts as 1.
};

EngineFacts FactsOf(const Slopes& slopes);

namespace cpu {
void Run(const Slopes& slopes, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Slopes& slopes, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
