#include "Backends/OpenCL/transfers/Buffers.h"

#include <algorithm>

#include "Core/Environment.h"
#include "Core/IdleCache.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

template <typename Buffer>
void Shelve(Buffer* buffer, IdleCache::Shelf shelf) {
  std::unique_ptr<Memory> owned(buffer);
  if (!buffer->device->isAbandoned) {
    IdleCache::Instance().Put(shelf, buffer->bytes, std::move(owned));
  }
}

bool IsShared(const Device& device, std::uint64_t bytes) {
  return device.sharing != nullptr && bytes >= kLeastSharedBytes;
}

/// CUDA finds out at once that the device is full, so idle buffers can still make room.
std::unique_ptr<Memory> NewBuffer(const std::shared_ptr<Device>& device, std::uint64_t bytes) {
  for (;;) {
    try {
      return std::make_unique<DeviceBuffer>(device, bytes);
    } catch (const OutOfDeviceMemory&) {
      if (!IdleCache::Instance().Evict(&device->bufferShelf)) {
        throw;
      }
    }
  }
}

/// Hands out a buffer that returns to its shelf afterwards.
std::shared_ptr<DeviceBuffer> Lend(std::unique_ptr<Memory> memory) {
  auto* const buffer = static_cast<DeviceBuffer*>(memory.release());
  buffer->device->lentBytes += buffer->bytes;
  return {buffer, [](DeviceBuffer* lent) {
            lent->device->lentBytes -= lent->bytes;
            Shelve(lent, &lent->device->bufferShelf);
          }};
}

} // namespace

DeviceBuffer::DeviceBuffer(std::shared_ptr<Device> owner, std::uint64_t size)
    : device(std::move(owner)),
      bytes(size),
      shared(IsShared(*device, bytes)
                 ? std::make_unique<SharedMemory>(*device->sharing, device->compute, bytes)
                 : nullptr),
      m_Own(shared ? cl::Buffer() : cl::Buffer(device->context, CL_MEM_READ_WRITE, bytes)) {}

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
  const std::uint64_t budget = MemoryBudget(device);
  return budget - std::min<std::uint64_t>(budget, device.lentBytes);
}

std::shared_ptr<DeviceBuffer> AllocateBuffer(const std::shared_ptr<Device>& device, std::uint64_t bytes,
                                             bool forCuda) {
  bytes = forCuda ? std::max(bytes, kLeastSharedBytes) : bytes;
  IdleCache& idle = IdleCache::Instance();
  const std::uint64_t free = FreeBytes(*device);
  if (bytes > std::min(free, device->found.limits.largestAllocation)) {
    throw OutOfDeviceMemory(device->found.info.name + " has no room for " +
                            DescribeBytes(static_cast<double>(bytes)));
  }
  std::unique_ptr<Memory> memory = idle.Take(&device->bufferShelf, bytes, std::min(bytes + bytes / 8, free));
  if (memory && IsShared(*device, bytes) && !static_cast<DeviceBuffer&>(*memory).shared) {
    memory = nullptr; // It is from before the device began to share.
  }
  const std::uint64_t taken = memory ? static_cast<DeviceBuffer&>(*memory).bytes : bytes;
  while (idle.Bytes(&device->bufferShelf) > free - taken && idle.Evict(&device->bufferShelf)) {
  }
  auto buffer = Lend(memory ? std::move(memory) : NewBuffer(device, bytes));
  if (buffer->shared) {
    buffer->shared->Forget();
  }
  buffer->contents.clear();
  return buffer;
}

std::shared_ptr<DeviceBuffer> FilledBuffer(const std::shared_ptr<Device>& device, const std::string& bytes,
                                           bool forCuda) {
  const auto isFilled = [&](const Memory& memory) {
    const auto& buffer = static_cast<const DeviceBuffer&>(memory);
    return buffer.contents == bytes && (buffer.shared || !forCuda);
  };
  if (std::unique_ptr<Memory> idle = IdleCache::Instance().Take(&device->bufferShelf, isFilled)) {
    return Lend(std::move(idle));
  }
  std::shared_ptr<DeviceBuffer> buffer = AllocateBuffer(device, bytes.size(), forCuda);
  if (forCuda) {
    device->sharing.load()->Cuda().Write(bytes.data(), buffer->shared->Address(), bytes.size());
  } else if (bytes.find_first_not_of('\0') == std::string::npos) {
    device->compute.enqueueFillBuffer(buffer->Buffer(), cl_uchar{0}, 0, bytes.size()); // It does not wait.
  } else {
    device->compute.enqueueWriteBuffer(buffer->Buffer(), CL_TRUE, 0, bytes.size(), bytes.data());
  }
  constexpr std::size_t kLargestKept = 64 << 10;
  if (bytes.size() <= kLargestKept) {
    buffer->contents = bytes;
  }
  return buffer;
}

std::shared_ptr<PinnedBuffer> AllocatePinned(const std::shared_ptr<Device>& device, std::uint64_t bytes) {
  std::unique_ptr<Memory> memory = IdleCache::Instance().Take(&device->pinnedShelf, bytes, 4 * bytes);
  return {memory ? static_cast<PinnedBuffer*>(memory.release()) : new PinnedBuffer(device, bytes),
          [](PinnedBuffer* lent) { Shelve(lent, &lent->device->pinnedShelf); }};
}

} // namespace voxa::detail::opencl
