#pragma once

#include "Engines/demons/Demons.h"
#include "Engines/resampling/SampleRows.h"

namespace voxa::detail::cpu {

/// Turns gradients into forces.
using ForceFunction = void (*)(const DemonsForce& demons, const double* differences, const double* isInside,
                               std::size_t count, const Places& vectors);

/// As compiled for the instruction set at hand.
const ForceFunction& DemonsRows();

} // namespace voxa::detail::cpu
