#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "Commands.h"

namespace voxa::detail::cli {

/// The path with the input's folder for each {dir}, and its name without the extension for each {name}.
std::string PathFor(const std::string& pattern, const std::filesystem::path& input);

/// Reads the files that the steps' options name, and adds them to the request's `inputFiles`. Without an
/// input it reads those that all inputs share, and with one those that are that input's own.
void LoadAttachments(FilterRequest& request, const std::filesystem::path& input = {});

/// An image that has been read, as the paired image of one whose lengths are in this unit.
PairedImage AsPaired(const Image& header, Series volumes, const std::string& unit);

/// The request's calls from `first` to before `end`, with their second images in this unit of length.
std::vector<Call> CallsInUnit(const FilterRequest& request, std::size_t first, std::size_t end,
                              const std::string& unit);

/// The last second image whose grid one of those calls takes; null if none does.
const Image* GridOwner(const FilterRequest& request, std::size_t first, std::size_t end);

} // namespace voxa::detail::cli
