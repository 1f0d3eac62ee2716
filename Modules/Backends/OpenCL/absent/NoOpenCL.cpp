// The whole module in a build with VOXA_WITH_OPENCL off.

#include "Backends/OpenCL/CudaExchange.h"
#include "Backends/OpenCL/OpenCLBackend.h"
#include "Core/DeviceErrors.h"

namespace voxa::detail::opencl {
namespace {

constexpr const char* kReason = "this build of Voxa has no OpenCL back end";

} // namespace

std::vector<DeviceInfo> ListDevices() {
  throw NoDevice(kReason);
}

DeviceInfo SelectedDevice(const std::string& /*choice*/) {
  throw NoDevice(kReason);
}

void CheckDeviceVariable() {}

std::set<std::string> RegisteredDrivers() {
  return {};
}

void ForgetVerdicts() {}

bool IsStarted(const std::string& /*choice*/) {
  return false;
}

std::optional<Rates> MeasuredRates(const std::string& /*choice*/) {
  return std::nullopt;
}

void RecallRates(const std::string& /*choice*/) {}

std::unique_ptr<DeviceProcessor> Open(const Threads& /*threads*/, OpenReference /*reference*/,
                                      const std::string& /*choice*/) {
  throw NoDevice(kReason);
}

std::unique_ptr<DeviceProcessor> OpenGpu(const Threads& /*threads*/, OpenReference /*reference*/,
                                         const std::string& /*choice*/) {
  throw NoDevice(kReason);
}

std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& /*memory*/, const Threads& /*threads*/) {
  throw NoDevice(kReason);
}

std::size_t FindCudaDevice(int /*ordinal*/) {
  throw NoDevice(kReason);
}

void StartSharing(std::size_t /*index*/) {
  throw NoDevice(kReason);
}

std::shared_ptr<Memory> TakeFromCuda(int /*ordinal*/, std::uint64_t /*address*/, std::uint64_t /*bytes*/,
                                     bool /*copies*/) {
  throw NoDevice(kReason);
}

CudaBlock LendToCuda(int /*ordinal*/, const std::shared_ptr<Memory>& /*memory*/, std::uint64_t /*bytes*/) {
  throw NoDevice(kReason);
}

} // namespace voxa::detail::opencl
