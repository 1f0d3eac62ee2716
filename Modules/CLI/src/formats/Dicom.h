#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/Formats.h"

namespace voxa::detail::cli {

/// One series of these files, in spatial order and rescaled. `choice` is its UID or its place in the list,
/// and may be empty if there is only one. Warnings name `path`.
Source OpenDicom(const std::vector<std::filesystem::path>& files, const std::filesystem::path& path,
                 const std::string& choice);

} // namespace voxa::detail::cli
