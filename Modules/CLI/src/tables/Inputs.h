#pragma once

#include <functional>

#include "Commands.h"

/// How the commands that print tables take their files.
namespace voxa::detail::cli {

Image ReadInput(const std::string& path, const TableRequest& request);

/// The image that the pattern names for this input.
Image ReadCompanion(const std::string& pattern, const std::string& input, const TableRequest& request);

Chain::Options OptionsOf(const TableRequest& request);

/// In this unit of length.
PairedImage PairedOf(const Image& image, const std::string& unit);

/// A bad file does not stop the others. Returns the exit status.
int ForEachInput(const std::vector<std::string>& inputs,
                 const std::function<void(const std::string&)>& print);

/// `voxa stats --labels`.
int PrintLabelStatistics(const StatsRequest& request);

} // namespace voxa::detail::cli
