#pragma once

#include <cstddef>

#include "voxa/detail/Threads.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail {

/// A stretch of the bytes that `box` of a host volume would have if it were stored densely.
struct PackedRange {
  Volume volume;
  Box box;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// Copies the range out of its volume.
void Pack(const Threads& threads, const PackedRange& range, std::byte* packed);

/// Copies the range into its volume.
void Unpack(const Threads& threads, const std::byte* packed, const PackedRange& range);

} // namespace voxa::detail
