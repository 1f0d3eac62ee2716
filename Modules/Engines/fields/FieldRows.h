#pragma once

#include "Engines/fields/FieldPass.h"

namespace voxa::detail::cpu {

/// As a FieldPass counts them.
struct Lengths {
  std::uint64_t sum = 0;
  std::uint32_t greatest = 0;
};

/// The vector code of a FieldPass.
struct FieldFunctions {
  Lengths (*compute)(const FieldPass& pass, const Task& task, const Box& piece);
};

/// As compiled for the instruction set at hand.
const FieldFunctions& FieldRows();

} // namespace voxa::detail::cpu
