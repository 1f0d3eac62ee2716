#pragma once

#include <filesystem>

#include "voxa/detail/filters/Resampling.h"

namespace voxa::detail::formats {

/// Whether the name ends as those of ITK's transform files do.
bool IsTransformFile(const std::filesystem::path& path);

Mapping ReadTransformFile(const std::filesystem::path& path);

/// Whether such a file may be given displacement fields.
bool HoldsFields(const std::filesystem::path& path);

/// The mapping has affine moves, and perhaps fields of Float32 on this grid. Its lengths are multiplied by
/// the factor.
void WriteTransformFile(const Mapping& mapping, const Grid& grid, double unitFactor,
                        const std::filesystem::path& path);

} // namespace voxa::detail::formats
