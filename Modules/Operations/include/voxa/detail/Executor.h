#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "voxa/Backend.h"
#include "voxa/detail/Operation.h"
#include "voxa/detail/Threads.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail {

/// The back end that a run was asked to use.
struct BackendRequest {
  Backend backend = Backend::Auto;
  bool isStrict = false;
  const char* origin = ""; ///< What asked for it.
};

/// `chosen`, strictly, unless it is Auto. Then the preference of VOXA_BACKEND or SetDefaultBackend().
BackendRequest ResolveBackend(Backend chosen);

/// The seconds that some work should take in either place.
struct Estimate {
  double cpu = 0;
  double device = 0;
};

/// Where a result is wanted. It is kept on the device only if it was computed there and fits.
enum class Delivery { Host, HostAndDevice, Device };

struct Job {
  Operation operation;
  Box box; ///< The part of the output to compute.
  BackendRequest request;
  Threads threads;
  Delivery delivery = Delivery::Host;
  /// The work that will follow on the same pixels, if any is known.
  std::function<Estimate()> lookAhead;
  /// Called with the fraction done, on the calling thread, some 30 times a second. It throws to abort.
  std::function<void(double)> progress;
  /// Receives the count of clamped pixels, if it is given.
  Tally* tally = nullptr;
  /// The application wants this result, or that of the work that follows, left on the device.
  bool endsOnDevice = false;
};

/// The job and what follows it, with downloads but without the first upload.
Estimate EstimateChain(const Job& job, const Box& bounds);

/// Runs a job on the device or the CPU, and alone decides which, in how many slabs, and what to transfer.
///
/// The input's box is the whole image. The two host buffers may be the same; if a run in place fails after it
/// has begun to write, the input is left stale and without a device copy. A device copy that the output comes
/// with is reused or dropped.
RunReport Execute(const Job& job, MirroredVolume& input, MirroredVolume& output);

/// Gives the volume a device copy, if there is a device with room for it.
void TryUpload(MirroredVolume& volume, const Threads& threads);

/// Brings stale host pixels up to date, and returns the bytes that this moved.
std::uint64_t Refresh(MirroredVolume& volume, const Threads& threads);

/// Writes a line to the standard error stream if VOXA_LOG is set.
void LogRun(const std::string& name, const RunReport& report);

} // namespace voxa::detail
