#pragma once

#include <stdexcept>

namespace voxa::detail {

/// Base of what Voxa throws behind its faces, which translate it for their callers.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Only stock ITK can do this job.
struct NotAccelerated : Error {
  using Error::Error;
};

struct OutOfHostMemory : Error {
  using Error::Error;
};

/// The device is missing, unfit for this job, or failed. The CPU can take over.
struct DeviceError : Error {
  using Error::Error;
};

/// A smaller piece of the job may still fit.
struct OutOfDeviceMemory : DeviceError {
  using DeviceError::DeviceError;
};

} // namespace voxa::detail
