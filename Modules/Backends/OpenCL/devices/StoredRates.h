#pragma once

#include <optional>
#include <string>

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Backends/OpenCL/programs/DiskCache.h"

/// A device's rates as fields of a record.
namespace voxa::detail::opencl {

void AddRates(const Rates& rates, Record& record);
std::optional<Rates> FindRates(const Record& record);

/// Stores them for later processes. The time to start only gives way to one that is clearly shorter: the
/// first start may have met a busy machine, but small differences must not change what later processes
/// choose.
void RememberRates(const DiskCache& cache, const std::string& key, const Rates& rates);

} // namespace voxa::detail::opencl
