#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <limits>

namespace voxa::testing {

/// That of FakeCuda.cpp's device, and of the OpenCL device under the fault "cuda".
using Uuid = std::array<unsigned char, 16>;
inline constexpr Uuid kCudaUuid = {4, 2};

/// What the faulty driver has seen in this process, and the faults that it is to inject.
struct DriverState {
  std::atomic<long> calls{0};
  std::atomic<long> launches{0};
  std::atomic<long> buffers{0};
  std::atomic<std::size_t> deviceBytes{0};
  std::atomic<std::size_t> peakBytes{0};

  std::atomic<long> failingCall{-1};      ///< This one call fails.
  std::atomic<long> fatalLaunch{-1};      ///< After this launch, the device is lost.
  std::atomic<unsigned> launchSeconds{0}; ///< Each launch waits this long.
  std::atomic<bool> isLost{false};        ///< Every call fails.
  std::atomic<int> error{-5};             ///< CL_OUT_OF_RESOURCES
  std::atomic<std::size_t> freeBytes{
      std::numeric_limits<std::size_t>::max()}; ///< Whatever the device claims.
};

} // namespace voxa::testing
