#pragma once

#include "Engines/metrics/Probe.h"

namespace voxa::detail::cpu {

/// The vector code of a Probe that is rough.
struct RoughFunctions {
  void (*compute)(const Probe& probe, const Task& task, const Box& piece);
};

/// As compiled for the instruction set at hand.
const RoughFunctions& RoughRows();

} // namespace voxa::detail::cpu
