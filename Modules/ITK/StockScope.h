#pragma once

#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// Set while a class that was told to use ITK runs, so that the overrides leave its inner ones to ITK too.
inline thread_local bool t_StaysWithStock = false;

/// As ResolveBackend, but within such a run.
inline BackendRequest ResolveWithinStock(Backend chosen) {
  return t_StaysWithStock && chosen == Backend::Auto
             ? BackendRequest{Backend::ITK, false, "the filter that it is part of"}
             : ResolveBackend(chosen);
}

} // namespace voxa::detail
