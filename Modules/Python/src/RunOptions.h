#pragma once

#include <chrono>

#include "Arrays.h"
#include "Frontend/Chain.h"

namespace voxa::detail::python {

/// The run calls `check` now and then, which also lets Python run its signal handlers. What they raise ends
/// it.
inline Chain::Options OptionsFor(Backend backend, const nb::callable& check) {
  using Clock = std::chrono::steady_clock;
  // Getting the GIL from a busy thread takes 5 ms.
  static constexpr std::chrono::milliseconds kInterval{100};
  Chain::Options options{ResolveBackend(backend), ThreadsOfThisCaller(), {}};
  options.progress = [&check, last = Clock::now()](const std::string& /*step*/, double /*fraction*/) mutable {
    if (Clock::now() - last > kInterval) {
      const nb::gil_scoped_acquire withGil;
      check();
      last = Clock::now();
    }
  };
  if (backend != Backend::Auto) {
    options.request.origin = "backend=";
  }
  return options;
}

} // namespace voxa::detail::python
