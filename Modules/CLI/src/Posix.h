#pragma once

#include <string>

/// What the command asks of its process beyond standard C++.
namespace voxa::detail::cli {

/// Makes a closed pipe or a limit on file size fail the write rather than end the process, and keeps files
/// from taking the place of standard streams that are closed.
void SurviveClosedStreams();

/// Has `cleanUp` called, on a thread of its own, before Ctrl-C or a request to terminate ends the process.
/// It must come before any other thread is started.
void OnInterrupt(void (*cleanUp)());

bool ErrorsGoToTerminal();

} // namespace voxa::detail::cli
