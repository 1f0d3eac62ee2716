#pragma once

#include "Engines/corners/Ring.h"

namespace voxa::detail::cpu {

/// `rows` are those in the ring's reach, each from the first centre pixel. They are read up to a vector
/// beyond it.
using RingFunction = void (*)(const Ring& ring, const std::uint8_t* const* rows, std::size_t count,
                              std::uint8_t* out);

/// As compiled for the instruction set at hand.
const RingFunction& RingRows();

} // namespace voxa::detail::cpu
