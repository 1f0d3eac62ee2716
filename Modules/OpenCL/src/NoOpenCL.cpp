// The whole module in a build with VOXA_WITH_OPENCL off.

#include "OpenCLBackend.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

constexpr const char* kReason = "this build of Voxa has no OpenCL back end";

} // namespace

std::vector<DeviceInfo> ListDevices() {
  throw DeviceError(kReason);
}

DeviceInfo SelectedDevice() {
  throw DeviceError(kReason);
}

std::set<std::string> RegisteredDrivers() {
  return {};
}

void ForgetVerdicts() {}

bool IsStarted() {
  return false;
}

std::optional<Rates> MeasuredRates() {
  return std::nullopt;
}

std::unique_ptr<DeviceProcessor> Open(const Threads& /*threads*/) {
  throw DeviceError(kReason);
}

std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& /*memory*/, const Threads& /*threads*/) {
  throw DeviceError(kReason);
}

} // namespace voxa::detail::opencl
