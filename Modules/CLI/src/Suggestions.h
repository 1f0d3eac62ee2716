#pragma once

#include <optional>
#include <string>
#include <vector>

namespace voxa::detail::cli {

/// The name that the word most likely is a slip for, if any is near enough.
std::optional<std::string> NearestName(const std::string& word, const std::vector<std::string>& names);

} // namespace voxa::detail::cli
