#pragma once

#include <optional>

#include "Commands.h"

namespace voxa::detail::cli {

/// Nothing if the help or the version was asked for, and has been printed. Throws ArgumentError.
std::optional<Request> ParseCommandLine(int argc, const char* const* argv);

} // namespace voxa::detail::cli
