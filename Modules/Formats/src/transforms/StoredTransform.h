#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// ITK's three kinds of transform file, which all hold a list of the same records. ITK's own readers take a
/// record that is cut short for the identity, so Voxa reads them itself.
namespace voxa::detail::formats {

struct StoredTransform {
  std::string type; ///< Such as "AffineTransform_double_3_3".
  std::optional<std::vector<double>> parameters;
  std::optional<std::vector<double>> fixedParameters;
};

std::vector<StoredTransform> ReadTextTransforms(const std::filesystem::path& path);
std::vector<StoredTransform> ReadMatlabTransforms(const std::filesystem::path& path);
std::vector<StoredTransform> ReadHdf5Transforms(const std::filesystem::path& path);

/// Each record has both its lists of numbers, unless it is a composite's.
void WriteTextTransforms(const std::vector<StoredTransform>& transforms, const std::filesystem::path& path);
void WriteMatlabTransforms(const std::vector<StoredTransform>& transforms, const std::filesystem::path& path);
void WriteHdf5Transforms(const std::vector<StoredTransform>& transforms, const std::filesystem::path& path);

} // namespace voxa::detail::formats
