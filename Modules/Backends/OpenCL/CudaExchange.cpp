#include "Backends/OpenCL/CudaExchange.h"

#include "Backends/OpenCL/devices/Registry.h"
#include "Backends/OpenCL/transfers/Buffers.h"
#include "Core/DeviceErrors.h"

namespace voxa::detail::opencl {
namespace {

template <typename Calls>
auto Attempt(const Calls& calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    throw DeviceFailure(Describe(error));
  }
}

/// CUDA's numbers never change, and each call on a tensor asks for one twice.
std::size_t IndexOf(int ordinal) {
  thread_local std::pair<int, std::size_t> last = {-1, 0};
  if (last.first != ordinal) {
    last = {ordinal, FindCudaDevice(ordinal)};
  }
  return last.second;
}

std::shared_ptr<Device> SharingDevice(std::size_t index) {
  Registry& registry = UsableRegistry();
  std::shared_ptr<Device> device = registry.Start(std::to_string(index), false).device;
  registry.StartSharing(*device);
  return device;
}

} // namespace

std::size_t FindCudaDevice(int ordinal) {
  if (ordinal < cuda::CountDevices()) {
    for (const FoundDevice& device : UsableRegistry().Devices()) {
      if (IsCudaDevice(device, ordinal)) {
        return device.info.index;
      }
    }
  }
  throw NoDevice("no OpenCL device is CUDA's device " + std::to_string(ordinal));
}

void StartSharing(std::size_t index) {
  Attempt([&] { SharingDevice(index); });
}

std::shared_ptr<Memory> TakeFromCuda(int ordinal, std::uint64_t address, std::uint64_t bytes, bool copies) {
  constexpr std::uint64_t kAlignment = 128; // Of every OpenCL buffer, so a kernel may count on it.
  return Attempt([&] {
    std::shared_ptr<DeviceBuffer> buffer = AllocateBuffer(SharingDevice(IndexOf(ordinal)), bytes, true);
    buffer->shared->StandFor(address, bytes);
    if (copies || address % kAlignment != 0) {
      buffer->shared->Detach();
    }
    return buffer;
  });
}

CudaBlock LendToCuda(int ordinal, const std::shared_ptr<Memory>& memory, std::uint64_t bytes) {
  return Attempt([&]() -> CudaBlock {
    const std::shared_ptr<Device> device = SharingDevice(IndexOf(ordinal));
    const auto& source = static_cast<const DeviceBuffer&>(*memory);
    if (source.device != device) {
      throw DeviceError("the result is on another device");
    }
    if (source.shared) {
      return {source.shared->Lend(), memory};
    }
    std::shared_ptr<DeviceBuffer> copy = AllocateBuffer(device, bytes, true);
    device->compute.enqueueCopyBuffer(source.Buffer(), copy->Buffer(), 0, 0, bytes);
    return {copy->shared->Lend(), copy};
  });
}

} // namespace voxa::detail::opencl
