#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "Core/Processor.h"
#include "voxa/Backend.h"
#include "voxa/detail/Threads.h"

/// The OpenCL back end, without any OpenCL type. Each function throws DeviceError to say why it cannot serve.
///
/// A `choice` names devices as VOXA_DEVICE does, and an empty one stands for that variable. If there are
/// devices, but it names none of them, a function throws UnknownDevice, or a plain Error for the variable.
namespace voxa::detail::opencl {

/// What a GPU did in a second of its self-test, and how long it then took to start.
struct Rates {
  double busBytes = 0;      ///< From pinned memory.
  double memoryBytes = 0;   ///< Read plus written.
  double floatProducts = 0; ///< Each with its addition.
  double doubleProducts = 0;
  double startSeconds = 0; ///< Loading the drivers, and making a context.
};

/// Loads the drivers, the first time.
std::vector<DeviceInfo> ListDevices();

/// The started device, or else the first that Open would try.
DeviceInfo SelectedDevice(const std::string& choice = {});

/// Throws that plain Error, and nothing else. It loads the drivers only if the variable is set.
void CheckDeviceVariable();

/// The libraries that the ICD loader is told to load. It loads none of them, and does not throw.
std::set<std::string> RegisteredDrivers();

/// Empties the disk cache, so that later processes test each driver and build each program anew.
void ForgetVerdicts();

/// Whether Open would return at once. It loads nothing, waits for nothing, and does not throw.
bool IsStarted(const std::string& choice);

/// Those of the chosen device, if it is started and was measured, or if they have been recalled. As quick and
/// safe as IsStarted.
std::optional<Rates> MeasuredRates(const std::string& choice);

/// Looks in the disk cache, once, for the rates of the GPU that an earlier process started for this choice.
void RecallRates(const std::string& choice);

/// Opens the back end that each new program is compared with.
using OpenReference = std::unique_ptr<Processor> (*)(Threads threads);

/// A processor on the first device to pass its self-test, among those that the choice allows. The likeliest
/// to be fast is tried first. Without a reference the processor can move pixels, but not run an engine.
std::unique_ptr<DeviceProcessor> Open(const Threads& threads, OpenReference reference = nullptr,
                                      const std::string& choice = {});

/// The same among the GPUs. Null if none of those devices is one.
std::unique_ptr<DeviceProcessor> OpenGpu(const Threads& threads, OpenReference reference,
                                         const std::string& choice);

/// A processor on the device that holds this memory, even if that device has since failed.
std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& memory, const Threads& threads);

} // namespace voxa::detail::opencl
