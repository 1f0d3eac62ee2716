#include "EarlyStart.h"

#include <algorithm>

#include "ApplySteps.h"
#include "Runtime/Costs.h"

namespace voxa::detail::cli {
namespace {

/// Of an uncompressed file. Any other hides more of the start.
double ReadingSeconds(const Image& header) {
  constexpr double kBytesPerSecond = 1.5e9;
  return BytesOfSamples(header) / kBytesPerSecond;
}

bool Repays(const BackendRequest& backend, const Image& header, double saving) {
  const double start = Speeds({backend, {}}).device.startSeconds;
  // The start takes a core from the reading, and the driver takes time to close too.
  return saving > std::max(start - ReadingSeconds(header), start / 2);
}

} // namespace

std::future<void> StartDeviceEarly(const FilterRequest& request, const Image& header, double saving) {
  const BackendRequest backend = BackendOf(request);
  const bool isAskedFor = backend.backend == Backend::OpenCL && !request.calls.empty();
  if (!isAskedFor && (backend.backend != Backend::Auto || !Repays(backend, header, saving))) {
    return {};
  }
  return std::async(std::launch::async, [=] {
    try {
      isAskedFor ? opencl::Open({}, nullptr, backend.device) : opencl::OpenGpu({}, nullptr, backend.device);
    } catch (const Error&) {
      // The first step meets the same error, and reports it.
    }
  });
}

} // namespace voxa::detail::cli
