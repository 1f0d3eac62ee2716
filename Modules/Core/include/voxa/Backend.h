#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace voxa {

/** Where a filter does its work. */
enum class Backend {
  Auto,   ///< The fastest way that meets the accuracy contract.
  OpenCL, ///< The OpenCL device.
  CPU,    ///< The CPU's vector units.
  ITK     ///< The stock ITK code.
};

/** Writes "Auto", "OpenCL", "CPU" or "ITK". */
std::ostream& operator<<(std::ostream& stream, Backend backend);

/** Why a filter ran where it did. Later releases may add causes. */
enum class Cause {
  None,             ///< The filter has not run.
  Requested,        ///< SetBackend() or a preference named this back end.
  NothingToDo,      ///< The filter ran in place, and had no pixel to change.
  CPUIsFaster,      ///< Auto estimated so, counting transfers.
  GPUIsFaster,      ///< Likewise.
  WantedOnDevice,   ///< Auto took the GPU, since the result is to stay there.
  NotWorthStarting, ///< The work so far would not repay starting a GPU.
  NotWorthBuilding, ///< The work so far would not repay building this filter's programs.
  NotAGPU,          ///< Auto passed over an OpenCL device that is not a GPU.
  NotAccelerated,   ///< A fallback: only stock ITK can do this job.
  NoDevice,         ///< A fallback: this machine, build or process has no OpenCL device.
  DeviceUnfit,      ///< A fallback: the job needs more than the device has, such as memory or fp64.
  DeviceFailed,     ///< A fallback: the driver crashed, timed out or returned an error.
  WrongResults      ///< A fallback: the device failed its self-test, or a program differed from the CPU.
};

/** Writes the cause's name, such as "NoDevice". */
std::ostream& operator<<(std::ostream& stream, Cause cause);

/** What a filter's last run did. Later releases may add fields. */
struct RunReport {
  Backend backend = Backend::Auto;   ///< What ran; Auto until the filter has run.
  std::string device;                ///< The OpenCL device, or the instruction set and thread count.
  std::string reason;                ///< The cause in prose, with its details. The wording may change.
  std::uint64_t uploadedBytes = 0;   ///< Pixels moved to the device.
  std::uint64_t downloadedBytes = 0; ///< Pixels moved from the device.
  std::size_t slabs = 0;             ///< Pieces that the output was computed in.
  double seconds = 0;                ///< Wall time, transfers included.
  Cause cause = Cause::None;         ///< Why it ran there. Every fallback shows here.
};

/** An OpenCL device. Later releases may add fields. */
struct DeviceInfo {
  std::size_t index = 0; ///< Its place in ListDevices(), as VOXA_DEVICE takes it.
  std::string name;
  std::string vendor;
  std::string platform;
  std::string driverVersion;
  bool isGPU = false; ///< False for an OpenCL implementation that runs on the CPU.
  bool hasFloat64 = false;
  std::uint64_t memoryBytes = 0;
};

/** States a preference for filters that have no back end of their own. VOXA_BACKEND overrides it. */
void SetDefaultBackend(Backend backend);

/** The OpenCL devices of this machine; none if there is no driver, or the driver cannot be loaded safely. */
std::vector<DeviceInfo> ListDevices();

/** Starts the device now, so that no filter waits for it. Any thread may call it, with or without a device.
 */
void WarmUp();

/** Bounds the host and device memory, together, that Voxa keeps for reuse while idle. The default is 1 GiB,
 * and beyond that a twelfth of each discrete GPU's memory. */
void SetCacheLimit(std::uint64_t bytes);

/** Frees all the memory that Voxa keeps for reuse. */
void ReleaseCachedMemory();

} // namespace voxa
