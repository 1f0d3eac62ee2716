#pragma once

#include <memory>
#include <string>

#include "Processor.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

struct Choice {
  std::unique_ptr<DeviceProcessor> device; ///< Null for the CPU.
  std::string reason;
};

/// Follows the job's request, or else weighs the costs. Throws DeviceError if the device it wants cannot
/// start.
Choice ChooseBackend(const Job& job, const MirroredVolume& input);

} // namespace voxa::detail
