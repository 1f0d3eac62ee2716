#pragma once

#include "Engines/fields/FieldPass.h"

namespace voxa::detail::cpu {

/// As a FieldPass counts them.
struct Lengths {
  std::uint64_t sum = 0;
  std::uint32_t greatest = 0;
};

/// The vector code of a FieldPass.
using FieldFunction = Lengths (*)(const FieldPass& pass, const Task& task, const Box& piece);

/// As compiled for the instruction set at hand.
const FieldFunction& FieldRows();

} // namespace voxa::detail::cpu
