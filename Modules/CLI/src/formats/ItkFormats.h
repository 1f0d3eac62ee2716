#pragma once

#include <filesystem>
#include <string>

#include "formats/Formats.h"

/// MetaImage, TIFF and PNG, which ITK reads and writes with little help.
namespace voxa::detail::cli {

Source OpenMetaImage(const std::filesystem::path& path);
Source OpenTiff(const std::filesystem::path& path);
Source OpenPng(const std::filesystem::path& path);

std::filesystem::path WriteMetaImage(const Image& image, const std::string& extension, const Draft& draft,
                                     bool compresses);
std::filesystem::path WriteTiff(const Image& image, const std::string& extension, const Draft& draft,
                                bool compresses);
std::filesystem::path WritePng(const Image& image, const std::string& extension, const Draft& draft,
                               bool compresses);

std::string FindTiffObstacle(const Image& image);
std::string FindPngObstacle(const Image& image);

} // namespace voxa::detail::cli
