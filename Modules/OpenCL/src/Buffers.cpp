#include "Buffers.h"

#include <algorithm>

#include "Environment.h"
#include "IdleCache.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

/// Shares out a buffer that returns to its shelf afterwards.
template <typename Buffer>
std::shared_ptr<Buffer> Lend(std::unique_ptr<Memory> memory, IdleCache::Shelf shelf) {
  const auto giveBack = [shelf](Buffer* buffer) {
    std::unique_ptr<Memory> owned(buffer);
    if (!buffer->device->isAbandoned) {
      IdleCache::Instance().Put(shelf, buffer->bytes, std::move(owned));
    }
  };
  return {static_cast<Buffer*>(memory.release()), giveBack};
}

} // namespace

DeviceBuffer::DeviceBuffer(std::shared_ptr<Device> owner, std::uint64_t size)
    : device(std::move(owner)), bytes(size), buffer(cl::Buffer(device->context, CL_MEM_READ_WRITE, bytes)) {
  device->allocatedBytes += bytes;
}

DeviceBuffer::~DeviceBuffer() {
  device->allocatedBytes -= bytes;
}

PinnedBuffer::PinnedBuffer(std::shared_ptr<Device> owner, std::uint64_t size)
    : device(std::move(owner)),
      bytes(size),
      buffer(cl::Buffer(device->context, CL_MEM_ALLOC_HOST_PTR, bytes)),
      host(static_cast<std::byte*>(
          device->upload.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))) {}

PinnedBuffer::~PinnedBuffer() {
  if (!IsExiting() && !IsForkedChild()) {
    // The C calls, since a destructor can do nothing about a failure.
    clEnqueueUnmapMemObject(device->upload(), buffer(), host, 0, nullptr, nullptr);
    clFinish(device->upload());
  }
}

std::uint64_t MemoryBudget(const Device& device) {
  // The rest is for the driver, the display and other programs.
  const std::uint64_t usable = device.found.info.memoryBytes / 10 * 9;
  return std::min(usable, DeviceMemoryFromEnvironment().value_or(usable));
}

std::uint64_t FreeBytes(const Device& device) {
  const std::uint64_t available = MemoryBudget(device) + IdleCache::Instance().Bytes(&device.bufferShelf);
  return available - std::min<std::uint64_t>(available, device.allocatedBytes);
}

std::shared_ptr<DeviceBuffer> AllocateBuffer(const std::shared_ptr<Device>& device, std::uint64_t bytes) {
  IdleCache& idle = IdleCache::Instance();
  std::unique_ptr<Memory> memory = idle.Take(&device->bufferShelf, bytes, bytes + bytes / 8);
  const std::uint64_t growth = memory ? 0 : bytes;
  const std::uint64_t budget = MemoryBudget(*device);
  while (device->allocatedBytes + growth > budget && idle.Evict(&device->bufferShelf)) {
  }
  if (device->allocatedBytes + growth > budget || growth > device->found.limits.largestAllocation) {
    throw OutOfDeviceMemory(device->found.info.name + " has no room for " +
                            DescribeBytes(static_cast<double>(bytes)));
  }
  return Lend<DeviceBuffer>(memory ? std::move(memory) : std::make_unique<DeviceBuffer>(device, bytes),
                            &device->bufferShelf);
}

std::shared_ptr<PinnedBuffer> AllocatePinned(const std::shared_ptr<Device>& device, std::uint64_t bytes) {
  std::unique_ptr<Memory> memory = IdleCache::Instance().Take(&device->pinnedShelf, bytes, 4 * bytes);
  return Lend<PinnedBuffer>(memory ? std::move(memory) : std::make_unique<PinnedBuffer>(device, bytes),
                            &device->pinnedShelf);
}

} // namespace voxa::detail::opencl
