#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <chrono>

#include "Arrays.h"
#include "Frontend/Chain.h"

namespace voxa::detail::python {

/// The arguments `backend` and `device`, and whether the caller named that device rather than an image that
/// lies there.
using Request = std::tuple<Backend, std::string, bool>;

inline BackendRequest Resolve(const Request& request) {
  const auto& [backend, device, isNamed] = request;
  BackendRequest resolved = backend != Backend::Auto ? BackendRequest{backend, true, "backend="}
                            : isNamed                ? BackendRequest{Backend::OpenCL, false, "device="}
                                                     : ResolveBackend(backend);
  resolved.device = device;
  return resolved;
}

/// The run calls `check` now and then, which also lets Python run its signal handlers. What they raise ends
/// it.
inline Chain::Options OptionsFor(const Request& request, const nb::callable& check) {
  using Clock = std::chrono::steady_clock;
  // Getting the GIL from a busy thread takes 5 ms.
  static constexpr std::chrono::milliseconds kInterval{100};
  Chain::Options options{Resolve(request), ThreadsOfThisCaller(), {}};
  options.progress = [&check, last = Clock::now()](const std::string& /*step*/, double /*fraction*/) mutable {
    if (Clock::now() - last > kInterval) {
      const nb::gil_scoped_acquire withGil;
      check();
      last = Clock::now();
    }
  };
  return options;
}

} // namespace voxa::detail::python
