#pragma once

#include "Backends/OpenCL/devices/Device.h"
#include "Core/Processor.h"

namespace voxa::detail::opencl {

/// Runs the real task's program, and the reference, on a sample of that task. Throws cl::Error.
///
/// A wrong verdict would cost the user a sound GPU for good, whereas a miscompiled program is seldom nearly
/// right. So the bounds are far wider than those of the accuracy contract.
Agreement CheckProgram(const Device& device, Kernel& kernel, Processor& reference, const Engine& engine,
                       const Task& real);

/// Whether the two give the same bits on such a sample.
bool AgreesInCuda(const Device& device, Kernel& kernel, const CudaKernel& inCuda, const Engine& engine,
                  const Task& real);

} // namespace voxa::detail::opencl
