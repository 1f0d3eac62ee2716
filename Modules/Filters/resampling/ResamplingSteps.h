#pragma once

#include "Filters/StepParts.h"

/// What the steps that move pixels share.
namespace voxa::detail {

/// The argument `fixed`. Throws ArgumentError unless it has as many axes as the input, and one value a pixel.
const SecondImage& FixedImage(const ImageFacts& images, const Arguments& arguments);

/// The parameters `interpolation` and `fill`.
std::vector<Parameter> SamplingParameters();

/// From their values.
ResampleParameters Sampled(const Grid& grid, const ImageFacts& images, const Arguments& arguments,
                           const StepContext& context);

} // namespace voxa::detail
