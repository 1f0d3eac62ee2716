#pragma once

#include "Processor.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// Runs the job on the device, in smaller slabs if memory runs out. It adds its transfers and slabs to the
/// report.
void RunOnDevice(const Job& job, DeviceProcessor& device, MirroredVolume& input, MirroredVolume& output,
                 RunReport& report);

} // namespace voxa::detail
