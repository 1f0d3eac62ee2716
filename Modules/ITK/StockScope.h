#pragma once

#include "voxa/detail/Error.h"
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

/// The report of a run by stock's code, which the request asked for unless there is a limit that forced it.
inline RunReport StockReport(const BackendRequest& request, const NotAccelerated* limit = nullptr) {
  RunReport report{Backend::ITK, "stock code",
                   limit != nullptr ? std::string("fell back to ITK, since ") + limit->what()
                                    : std::string(request.origin) + " asked for it"};
  report.cause = limit != nullptr ? Cause::NotAccelerated : Cause::Requested;
  report.slabs = 1;
  return report;
}

} // namespace voxa::detail
