#pragma once

#include <string>
#include <vector>

#include "Backends/OpenCL/devices/Api.h"
#include "Backends/OpenCL/launches/Launch.h"
#include "voxa/Backend.h"

namespace voxa::detail::opencl {

struct FoundDevice {
  cl_device_id id = nullptr;
  DeviceInfo info;
  Limits limits;

  /// Names the device and its driver, alike in every process.
  std::string Identity() const;
};

/// Loads the drivers into this process. One that fails to answer is passed over, and `problem` says how.
std::vector<FoundDevice> FindDevices(std::string& problem);

/// Changes when the installed drivers do, and is found without loading them.
std::string InstalledDriversFingerprint();

} // namespace voxa::detail::opencl
