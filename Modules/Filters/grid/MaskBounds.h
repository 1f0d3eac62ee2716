#pragma once

#include "Filters/Steps.h"

namespace voxa::detail {

/// The smallest box that holds each pixel that is neither 0 nor NaN, in any of the volumes; empty if there is
/// none. It is found on the host, since a step's grid must be known before anything runs.
Box BoundsOfMask(const PairedImage& mask);

} // namespace voxa::detail
