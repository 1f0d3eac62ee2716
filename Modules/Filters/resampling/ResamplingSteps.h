#pragma once

#include "Filters/StepParts.h"

/// What the steps that move pixels share.
namespace voxa::detail {

/// The second image of this name. Throws ArgumentError unless it lies in a space of as many axes as the
/// input.
const SecondImage& OtherImage(const char* name, const ImageFacts& images, const Arguments& arguments);

/// The argument `fixed`, which must also have one value a pixel.
const SecondImage& FixedImage(const ImageFacts& images, const Arguments& arguments);

/// The parameters `interpolation` and `fill`.
std::vector<Parameter> SamplingParameters();

/// From their values.
ResampleParameters Sampled(const Grid& grid, const ImageFacts& images, const Arguments& arguments,
                           const StepContext& context);

} // namespace voxa::detail
