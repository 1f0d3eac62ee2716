#pragma once

#include <cstdint>
#include <memory>

#include "voxa/detail/Volume.h"

/// Moves pixels between CUDA's memory and Voxa's without leaving the GPU. Each function throws DeviceError to
/// say why it cannot. An `ordinal` is CUDA's number for a device.
namespace voxa::detail::opencl {

/// The place of that device in ListDevices().
std::size_t FindCudaDevice(int ordinal);

/// Starts the device at this place, and tests that it can share memory. The functions below do so themselves.
void StartSharing(std::size_t index);

/// Memory with these pixels, as the work on CUDA's legacy default stream leaves them. Unless it `copies` them
/// at once, it reads them where they are, and they must stay as they are for as long as it is used.
std::shared_ptr<Memory> TakeFromCuda(int ordinal, std::uint64_t address, std::uint64_t bytes, bool copies);

/// Pixels that any CUDA stream may use at once, for as long as `memory` is held.
struct CudaBlock {
  std::uint64_t address;
  std::shared_ptr<Memory> memory;
};

/// It copies only if CUDA cannot reach the memory. Voxa must not use the memory afterwards.
CudaBlock LendToCuda(int ordinal, const std::shared_ptr<Memory>& memory, std::uint64_t bytes);

} // namespace voxa::detail::opencl
