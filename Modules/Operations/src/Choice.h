#pragma once

#include <memory>
#include <string>

#include "Processor.h"
#include "Race.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

struct Choice {
  std::unique_ptr<DeviceProcessor> device; ///< Null for the CPU.
  std::string reason;
};

/// Follows the job's request, or else weighs the costs and what its race has shown. Throws DeviceError if the
/// device it wants cannot start.
Choice ChooseBackend(const Job& job, const MirroredVolume& input, const std::optional<RaceKey>& race = {});

/// The reason for going on without the device. Throws instead if the request is strict.
std::string ExcuseDevice(const BackendRequest& request, const DeviceError& error);

/// Has the report say that this device did the work.
void CreditDevice(const DeviceProcessor& device, RunReport& report);

} // namespace voxa::detail
