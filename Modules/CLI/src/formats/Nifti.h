#pragma once

#include <filesystem>
#include <string>

#include "formats/Formats.h"

namespace voxa::detail::cli {

Source OpenNifti(const std::filesystem::path& path);
std::filesystem::path WriteNifti(const Image& image, const std::string& extension, const Draft& draft,
                                 bool compresses);
std::string FindNiftiObstacle(const Image& image);

} // namespace voxa::detail::cli
