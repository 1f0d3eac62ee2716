#pragma once

#include <filesystem>
#include <vector>

#include "Commands.h"

namespace voxa::detail::cli {

struct Target {
  std::filesystem::path input;
  std::filesystem::path output;
};

/// Whether the request's output is a folder to fill, rather than a file.
bool WritesFolder(const FilterRequest& request);

/// Where each input goes. Throws ArgumentError if two would meet, or one would overwrite another's input.
std::vector<Target> PlanTargets(const FilterRequest& request);

} // namespace voxa::detail::cli
