#pragma once

#include <future>

#include "Commands.h"

namespace voxa::detail::cli {

/// Starts the device on a thread of its own while a file is read, if it is asked for or if the steps should
/// save `saving` seconds that repay it. The result waits for that thread when it is destroyed.
std::future<void> StartDeviceEarly(const FilterRequest& request, const Image& header, double saving);

} // namespace voxa::detail::cli
