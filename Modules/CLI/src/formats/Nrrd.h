#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "formats/Formats.h"

/// NRRD goes through Teem, since ITK's subset of it refuses valid files and drops fields.
namespace voxa::detail::cli {

Source OpenNrrd(const std::filesystem::path& path);
std::filesystem::path WriteNrrd(const Image& image, const std::string& extension, const Draft& draft,
                                bool compresses);

/// A header alone: it never owns samples.
std::shared_ptr<Nrrd> NewNrrd();

/// Teem's last complaint, which it then forgets.
std::string TakeTeemError();

/// The axes, geometry and key/value pairs that the header gives.
Image DescribeNrrd(const std::shared_ptr<const Nrrd>& nrrd);

/// The header for this image: the one that it came with, as far as that still holds.
std::shared_ptr<Nrrd> MakeNrrdHeader(const Image& image);

} // namespace voxa::detail::cli
