#pragma once

namespace voxa::detail::cli {

inline constexpr const char* kRunSummary = "Runs an ITK program with the plug-in: voxa run PROGRAM ARGS...";

/// Whether the command line begins `voxa run`.
bool AsksToRun(int argc, char** argv);

/// Replaces the process with that program. If it cannot, it says why and returns the exit status.
int RunWithPlugin(int argc, char** argv);

} // namespace voxa::detail::cli
