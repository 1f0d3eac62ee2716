#pragma once

#include <functional>

#include "Commands.h"

/// How the commands take the files that they read whole, above all those that print tables.
namespace voxa::detail::cli {

Image ReadInput(const std::string& path, const ReadOptions& options);

/// The image that the pattern names for this input.
Image ReadCompanion(const std::string& pattern, const std::string& input, ReadOptions options);

Chain::Options OptionsOf(const TableRequest& request);

/// In this unit of length.
PairedImage PairedOf(const Image& image, const std::string& unit);

/// A bad file does not stop the others. Returns the exit status.
int ForEachInput(const std::vector<std::string>& inputs,
                 const std::function<void(const std::string&)>& print);

/// `voxa stats --labels`.
int PrintLabelStatistics(const StatsRequest& request);

} // namespace voxa::detail::cli
