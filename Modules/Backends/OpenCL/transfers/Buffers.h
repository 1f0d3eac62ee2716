#pragma once

#include <memory>
#include <string>

#include "Backends/OpenCL/devices/Device.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::opencl {

/// Once a device shares memory with CUDA, it does so for each buffer of this size or more. CUDA's pages have
/// twice that.
inline constexpr std::uint64_t kLeastSharedBytes = std::uint64_t{1} << 20;

/// Memory on the device. It counts against the device's budget while it is in use or idle.
struct DeviceBuffer final : Memory {
  DeviceBuffer(std::shared_ptr<Device> owner, std::uint64_t size);

  /// It hands shared memory over to OpenCL.
  const cl::Buffer& Buffer() const { return shared ? shared->Buffer() : m_Own; }

  const std::shared_ptr<Device> device;
  const std::uint64_t bytes;
  const std::unique_ptr<SharedMemory> shared; ///< Null unless CUDA can reach it.
  std::string contents; ///< What it holds, if FilledBuffer may offer it again. Otherwise empty.

private:
  const Lasting<cl::Buffer> m_Own;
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

/// Each comes from the idle cache if it can, and goes there when it is let go. A buffer `forCuda` is shared
/// whatever its size, which needs a device that shares.
std::shared_ptr<DeviceBuffer> AllocateBuffer(const std::shared_ptr<Device>& device, std::uint64_t bytes,
                                             bool forCuda = false);
std::shared_ptr<PinnedBuffer> AllocatePinned(const std::shared_ptr<Device>& device, std::uint64_t bytes);

/// A buffer with these bytes. An earlier run has often left one, which saves a wait for the device.
std::shared_ptr<DeviceBuffer> FilledBuffer(const std::shared_ptr<Device>& device, const std::string& bytes,
                                           bool forCuda);

inline const cl::Buffer& BufferOf(const Memory& memory) {
  return static_cast<const DeviceBuffer&>(memory).Buffer();
}

} // namespace voxa::detail::opencl
