#pragma once

#include <string>

#include "Backends/OpenCL/launches/Record.h"

namespace voxa::detail::opencl {

/// What the helper says first. A helper from another release is not used.
inline constexpr const char* kHelperGreeting = "voxa-helper " VOXA_VERSION;

/// The values of an answer's "outcome" field. All but the first come with a "message".
namespace outcome {
inline constexpr const char* kDone = "done";
inline constexpr const char* kCrashed = "crashed";
inline constexpr const char* kWrong = "wrong";
/// No answer came in time. The driver may have hung, or the machine may only be busy.
inline constexpr const char* kTimedOut = "timed out";
/// The driver returned an error, perhaps because the device is busy or full.
inline constexpr const char* kRefused = "refused";
/// There is no helper, or it cannot reach the device.
inline constexpr const char* kUnavailable = "unavailable";
} // namespace outcome

/// Whether an outcome is held against the driver until that changes.
inline bool IsLastingFault(const std::string& result) {
  return result == outcome::kCrashed || result == outcome::kWrong;
}

/// Has the helper process serve a request, and starts it if it is not running. The field "do" is one of:
/// - "load", to load the drivers;
/// - "test", to run the self-test on "device";
/// - "share", to test whether "device" can share memory with CUDA;
/// - "build", to build "source" for "device" and rehearse the launch in the other fields. It gives "binary".
Record AskHelper(const Record& request);

/// The same, but an answer that is done, or a lasting fault, is kept on disk under `key`, and taken from
/// there. A crash only counts if it repeats.
Record RecallOrAskHelper(const std::string& key, const Record& request);

/// Ends the helper, and so frees what it holds on the device.
void StopHelper();

} // namespace voxa::detail::opencl
