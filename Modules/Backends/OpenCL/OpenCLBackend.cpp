#include "Backends/OpenCL/OpenCLBackend.h"

#include "Backends/OpenCL/Stream.h"
#include "Backends/OpenCL/devices/Registry.h"
#include "Backends/OpenCL/programs/DiskCache.h"
#include "Backends/OpenCL/transfers/Buffers.h"
#include "Core/DeviceErrors.h"
#include "Core/Environment.h"

namespace voxa::detail::opencl {
namespace {

bool IsUsable() {
  return !IsForkedChild() && !IsExiting();
}

std::shared_ptr<Device> StartedDevice(const std::string& choice) {
  return IsUsable() ? Registry::Instance().Started(choice).device : nullptr;
}

} // namespace

std::vector<DeviceInfo> ListDevices() {
  std::vector<DeviceInfo> infos;
  for (const FoundDevice& device : UsableRegistry().Devices()) {
    infos.push_back(device.info);
  }
  return infos;
}

DeviceInfo SelectedDevice(const std::string& choice) {
  const std::shared_ptr<Device> started = StartedDevice(choice);
  return started ? started->found.info : UsableRegistry().Candidates(choice).front().info;
}

void CheckDeviceVariable() {
  try {
    if (GetEnvironment("VOXA_DEVICE")) {
      SelectedDevice();
    }
  } catch (const DeviceError&) {
    // With no device to name, no value is wrong. One setting can then serve all the nodes of a cluster.
  }
}

void ForgetVerdicts() {
  DiskCache().Clear();
}

bool IsStarted(const std::string& choice) {
  return StartedDevice(choice) != nullptr;
}

std::optional<Rates> MeasuredRates(const std::string& choice) {
  return IsUsable() ? Registry::Instance().KnownRates(choice) : std::nullopt;
}

void RecallRates(const std::string& choice) {
  if (IsUsable()) {
    Registry::Instance().RecallRates(choice);
  }
}

std::unique_ptr<DeviceProcessor> Open(const Threads& threads, OpenReference reference,
                                      const std::string& choice) {
  return OpenStream(UsableRegistry().Start(choice, false), threads, reference);
}

std::unique_ptr<DeviceProcessor> OpenGpu(const Threads& threads, OpenReference reference,
                                         const std::string& choice) {
  Selection selection = UsableRegistry().Start(choice, true);
  return selection.device ? OpenStream(std::move(selection), threads, reference) : nullptr;
}

std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& memory, const Threads& threads) {
  RefuseAfterFork();
  return OpenStream({static_cast<const DeviceBuffer&>(memory).device, {}}, threads, nullptr);
}

} // namespace voxa::detail::opencl
