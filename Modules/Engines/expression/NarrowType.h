#pragma once

#include <optional>

#include "Engines/expression/Expression.h"

namespace voxa::detail::cpu {

/// An integer type of 8 or 16 bits in which the task gives the same pixels, if there is one. A vector holds
/// more of those.
std::optional<PixelType> NarrowType(const Expression& expression, const Task& task);

} // namespace voxa::detail::cpu
