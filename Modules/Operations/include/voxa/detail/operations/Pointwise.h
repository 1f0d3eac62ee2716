#pragma once

#include "voxa/detail/Operation.h"

/// The bounds and values below are all exact in the pixel types that they apply to.
namespace voxa::detail {

Operation Cast(const ImageFacts& images);
Operation BinaryThreshold(const ImageFacts& images, double lower, double upper, double inside,
                          double outside);
Operation Clamp(const ImageFacts& images, double lower, double upper);

/// Saturates at the ends of the output type, and tallies where it does.
Operation ShiftScale(const ImageFacts& images, double shift, double scale);

/// To the nearest value of an integer output type. It saturates and tallies likewise.
Operation Rounding(const ImageFacts& images);

} // namespace voxa::detail
