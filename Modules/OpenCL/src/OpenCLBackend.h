#pragma once

#include <memory>
#include <vector>

#include "Processor.h"
#include "voxa/Backend.h"
#include "voxa/detail/Threads.h"

/// The OpenCL back end, without any OpenCL type. Each function throws DeviceError to say why it cannot serve.
namespace voxa::detail::opencl {

/// Loads the drivers, the first time.
std::vector<DeviceInfo> ListDevices();

/// The device that VOXA_DEVICE names, or else the likeliest to be fast.
DeviceInfo SelectedDevice();

/// Whether Open would return at once. It loads nothing, waits for nothing, and does not throw.
bool IsStarted();

/// A processor on the selected device, which is tested and started if need be.
std::unique_ptr<DeviceProcessor> Open(const Threads& threads);

/// A processor on the device that holds this memory, even if that device has since failed.
std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& memory, const Threads& threads);

} // namespace voxa::detail::opencl
