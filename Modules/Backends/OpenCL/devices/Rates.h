#pragma once

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Backends/OpenCL/devices/Api.h"
#include "Backends/OpenCL/devices/Platforms.h"

/// How fast a device is. The measurements take a few milliseconds each, and throw cl::Error.
namespace voxa::detail::opencl {

/// The programs are self_test.cl's; the second is null on a device without fp64.
Rates MeasureRates(const cl::Context& context, const FoundDevice& device, const cl::Program& inFloat,
                   const cl::Program& inDouble);

} // namespace voxa::detail::opencl
