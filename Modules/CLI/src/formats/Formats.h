#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "Draft.h"
#include "Image.h"

/// Reads and writes image files of every format. Errors name the cause, and leave the file's name to the
/// caller.
namespace voxa::detail::cli {

/// A file whose header has been read.
struct Source {
  std::string format;
  Image header;
  /// Fills an image that has the header's layout. It may be called once.
  std::function<void(Image&)> fill;

  Image Read() const;
};

/// A folder is a DICOM series, and `series` chooses among several.
Source OpenImage(const std::filesystem::path& path, const std::string& series = "");

/// Throws ArgumentError if the format that `name` ends in cannot hold the image's samples.
void RequireFormatHolds(const std::filesystem::path& name, const Image& image);

/// Writes and publishes the draft, in the format that `name` ends in, and warns of what that cannot hold.
void WriteImage(const Image& image, const std::filesystem::path& name, const Draft& draft, bool compresses);

/// The extension of a format that can be written, as the name spells it; empty if it has none.
std::string ExtensionOf(const std::filesystem::path& name);

std::string ListExtensions();

} // namespace voxa::detail::cli
