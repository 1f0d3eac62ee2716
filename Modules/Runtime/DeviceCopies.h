#pragma once

#include "Core/Processor.h"

namespace voxa::detail {

/// A copy of a whole volume, which has arrived when this returns.
std::shared_ptr<Memory> Upload(const Volume& host, DeviceProcessor& device);

} // namespace voxa::detail
