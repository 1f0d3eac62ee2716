#pragma once

#include "voxa/detail/Operation.h"

/// Each is given the output's grid, which stock's class has worked out.
namespace voxa::detail {

/// An output pixel is the input's at its index times the factors, plus the offsets.
Operation Shrink(const ImageFacts& images, const Grid& grid, const Extent& factors, const Extent& offsets);

Operation BinShrink(const ImageFacts& images, const Grid& grid, const Extent& factors);

} // namespace voxa::detail
