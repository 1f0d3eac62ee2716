#pragma once

#include <memory>

#include "Device.h"
#include "Processor.h"
#include "voxa/detail/Threads.h"

namespace voxa::detail::opencl {

/// One run's work on a device. It turns each OpenCL error into a DeviceError, and abandons the device.
std::unique_ptr<DeviceProcessor> OpenStream(std::shared_ptr<Device> device, const Threads& threads);

} // namespace voxa::detail::opencl
