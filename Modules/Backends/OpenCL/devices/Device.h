#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Backends/OpenCL/devices/Api.h"
#include "Backends/OpenCL/devices/Platforms.h"
#include "Backends/OpenCL/programs/Programs.h"
#include "Backends/OpenCL/sharing/Sharing.h"

namespace voxa::detail::opencl {

/// A started device. Its buffers keep it alive; after a failure, later runs start a new one.
///
/// Images are only ever touched by the one in-order `compute` queue, so a buffer can be reused as soon as it
/// is let go. The other two queues move bytes between staging buffers.
struct Device {
  Device(FoundDevice device, std::string remark);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Stops this context from being used again, and frees its idle memory.
  void Abandon();

  /// From now on, CUDA can reach its large buffers too. It is called once.
  void StartSharing();

  const FoundDevice found;
  const std::string startRemark; ///< Why the helper did not try the driver first, if it did not.
  const Lasting<cl::Context> context;
  const Lasting<cl::CommandQueue> compute;
  const Lasting<cl::CommandQueue> upload;
  const Lasting<cl::CommandQueue> download;
  Programs programs;
  std::optional<Rates> rates; ///< Set before the device is shared.

  std::atomic<const Sharing*> sharing{nullptr};
  std::atomic<bool> isAbandoned{false};
  std::atomic<std::uint64_t> lentBytes{0};  ///< Of the device buffers that are in use.
  std::atomic<std::uint64_t> movedBytes{0}; ///< Over the bus, either way.
  const char bufferShelf = 0;               ///< Their addresses name shelves of the idle cache.
  const char pinnedShelf = 0;

private:
  std::unique_ptr<Sharing> m_Sharing;
};

} // namespace voxa::detail::opencl
