#pragma once

#include "preview/Planes.h"

namespace voxa::detail::cli {

/// An 8-bit picture with one scale throughout: before above after, or beside it for flat images. There may be
/// none after.
Image DrawPreview(const std::vector<Plane>& before, const std::vector<Plane>& after, bool sharesWindow);

/// Planes on one grid, the first in magenta and the second in green. They are grey where they agree.
std::vector<Plane> InTwoColours(const std::vector<Plane>& first, const std::vector<Plane>& second);

} // namespace voxa::detail::cli
