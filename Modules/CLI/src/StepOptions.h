#pragma once

#include <CLI/CLI.hpp>

#include "Commands.h"

namespace voxa::detail::cli {

/// Makes the step a subcommand, each use of which adds a call to the request.
void AddStep(CLI::App& app, const Step& step, FilterRequest& request);

/// Of a list with commas. Throws ArgumentError, which blames `name`.
std::vector<double> ParseNumbers(const std::string& name, const std::string& text);

} // namespace voxa::detail::cli
