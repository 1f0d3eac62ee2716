#include "voxa/Backend.h"

#include <itkMacro.h>

#include <atomic>

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Core/Environment.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/Executor.h"

namespace voxa {
namespace {

std::atomic<Backend> g_DefaultBackend{Backend::Auto};

/// Having no usable device is no error here, but a wrong setting is.
template <typename Call>
void IfThereIsADevice(const Call& call) {
  try {
    call();
  } catch (const detail::DeviceError&) {
    // A filter that needs the device will say why there is none.
  } catch (const detail::Error& error) {
    throw itk::ExceptionObject(error.file, error.line, std::string("voxa: ") + error.what());
  }
}

} // namespace

void SetDefaultBackend(Backend backend) {
  g_DefaultBackend = backend;
}

std::vector<DeviceInfo> ListDevices() {
  std::vector<DeviceInfo> devices;
  IfThereIsADevice([&] { devices = detail::opencl::ListDevices(); });
  return devices;
}

void WarmUp() {
  IfThereIsADevice([] { detail::opencl::Open({}); });
}

namespace detail {

BackendRequest ResolveBackend(Backend chosen) {
  if (chosen != Backend::Auto) {
    return {chosen, true, "SetBackend"};
  }
  if (const auto preferred = BackendFromEnvironment()) {
    return {*preferred, false, "VOXA_BACKEND"};
  }
  return {g_DefaultBackend, false, "SetDefaultBackend"};
}

} // namespace detail
} // namespace voxa
