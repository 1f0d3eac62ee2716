#pragma once

#include <memory>

#include "Device.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::opencl {

/// Memory on the device. Its size counts against the device's budget for as long as it exists.
struct DeviceBuffer final : Memory {
  DeviceBuffer(std::shared_ptr<Device> owner, std::uint64_t size);
  ~DeviceBuffer() override;

  const std::shared_ptr<Device> device;
  const std::uint64_t bytes;
  const Lasting<cl::Buffer> buffer;
};

/// Page-locked host memory, which the device reads and writes at the speed of the bus.
struct PinnedBuffer final : Memory {
  PinnedBuffer(std::shared_ptr<Device> owner, std::uint64_t size);
  ~PinnedBuffer() override;

  const std::shared_ptr<Device> device;
  const std::uint64_t bytes;
  const Lasting<cl::Buffer> buffer;
  std::byte* const host;
};

/// The most that Voxa may hold on the device: nearly all its memory, or VOXA_DEVICE_MEMORY.
std::uint64_t MemoryBudget(const Device& device);

/// What is left of the budget if idle buffers are freed.
std::uint64_t FreeBytes(const Device& device);

/// Each comes from the idle cache if it can, and goes there when it is let go.
std::shared_ptr<DeviceBuffer> AllocateBuffer(const std::shared_ptr<Device>& device, std::uint64_t bytes);
std::shared_ptr<PinnedBuffer> AllocatePinned(const std::shared_ptr<Device>& device, std::uint64_t bytes);

inline const cl::Buffer& BufferOf(const Memory& memory) {
  return static_cast<const DeviceBuffer&>(memory).buffer;
}

} // namespace voxa::detail::opencl
