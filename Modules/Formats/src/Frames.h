#pragma once

#include "Core/Matrices.h"
#include "Image.h"

/// The frames of reference that headers state.
namespace voxa::detail::formats {

/// Takes RAS coordinates to LPS, and back.
inline constexpr Matrix kRasToLps = {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};

/// Of an image with this many axes. The map's other columns are ignored.
Geometry GeometryOf(const IndexToPoint& toPoint, int dimension);

} // namespace voxa::detail::formats
