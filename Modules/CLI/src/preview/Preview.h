#pragma once

#include "preview/Planes.h"

namespace voxa::detail::cli {

/// An 8-bit picture with one scale throughout: before above after, or beside it for flat images. There may be
/// none after.
Image DrawPreview(const std::vector<Plane>& before, const std::vector<Plane>& after, bool sharesWindow);

} // namespace voxa::detail::cli
