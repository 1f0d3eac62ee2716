#pragma once

#include "Engines/metrics/Probe.h"

namespace voxa::detail::cpu {

/// The vector code of a Probe that is rough.
using RoughFunction = void (*)(const Probe& probe, const Task& task, const Box& piece);

/// As compiled for the instruction set at hand.
const RoughFunction& RoughRows();

} // namespace voxa::detail::cpu
