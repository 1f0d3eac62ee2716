#pragma once

#include "voxa/detail/Error.h"

/// The kinds of DeviceError that a run's report tells apart. Any other says that the job needs more than the
/// device has.
namespace voxa::detail {

/// This machine, build or process has no device.
struct NoDevice : DeviceError {
  using DeviceError::DeviceError;
};

/// The driver crashed, timed out or returned an error.
struct DeviceFailure : DeviceError {
  using DeviceError::DeviceError;
};

/// The device failed its self-test, or one of its programs differed from the CPU.
struct WrongResults : DeviceFailure {
  using DeviceFailure::DeviceFailure;
};

/// The caller named a device that this machine does not have. It is the caller's fault, and no DeviceError.
struct UnknownDevice : Error {
  using Error::Error;
};

} // namespace voxa::detail
