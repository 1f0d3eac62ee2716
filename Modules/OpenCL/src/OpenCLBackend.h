#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "Processor.h"
#include "voxa/Backend.h"
#include "voxa/detail/Threads.h"

/// The OpenCL back end, without any OpenCL type. Each function throws DeviceError to say why it cannot serve.
namespace voxa::detail::opencl {

/// What a GPU did in a second of its self-test.
struct Rates {
  double busBytes = 0;      ///< From pinned memory.
  double memoryBytes = 0;   ///< Read plus written.
  double floatProducts = 0; ///< Each with its addition.
  double doubleProducts = 0;
};

/// Loads the drivers, the first time.
std::vector<DeviceInfo> ListDevices();

/// The device that VOXA_DEVICE names, or else the likeliest to be fast.
DeviceInfo SelectedDevice();

/// The libraries that the ICD loader is told to load. It loads none of them, and does not throw.
std::set<std::string> RegisteredDrivers();

/// Empties the disk cache, so that later processes test each driver and build each program anew.
void ForgetVerdicts();

/// Whether Open would return at once. It loads nothing, waits for nothing, and does not throw.
bool IsStarted();

/// Those of the selected device, if it is started and was measured. As quick and safe as IsStarted.
std::optional<Rates> MeasuredRates();

/// A processor on the selected device, which is tested and started if need be.
std::unique_ptr<DeviceProcessor> Open(const Threads& threads);

/// A processor on the device that holds this memory, even if that device has since failed.
std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& memory, const Threads& threads);

} // namespace voxa::detail::opencl
