#pragma once

#include <filesystem>
#include <vector>

#include "Commands.h"

namespace voxa::detail::cli {

struct Target {
  std::filesystem::path input;
  std::filesystem::path output; ///< Empty if there is only a preview.
};

/// Such as "t1" for scans/t1.nii.gz, and a folder's whole name.
std::string NameWithoutExtension(const std::filesystem::path& input);

/// Whether the request's output is a folder to fill, rather than a file.
bool WritesFolder(const FilterRequest& request);

/// Where each input goes. Throws ArgumentError if the paths make no sense, or two outputs would meet.
std::vector<Target> PlanTargets(const FilterRequest& request);

/// Adds the inputs to the request's `inputFiles`, and throws ArgumentError if an output or the preview would
/// overwrite one of those without leave.
void ProtectInputs(FilterRequest& request, const std::vector<Target>& targets);

} // namespace voxa::detail::cli
