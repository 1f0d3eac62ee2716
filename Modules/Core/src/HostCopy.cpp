#include "HostCopy.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "System.h"

namespace voxa::detail {
namespace {

/// Calls `copy(pixels, position, bytes)` for each unbroken run, where `position` counts from the range's start.
template <typename Copy>
void ForEachRun(const Threads& threads, const PackedRange& range, const Copy& copy) {
  const Box& box = range.box;
  const bool isOneRun = IsContiguous(box, range.volume.box);
  const std::size_t runBytes = (isOneRun ? box.Pixels() : box.size[0]) * range.volume.format.Bytes();

  // Threads that first touch the same huge page would each clear one, so shares end where pages do.
  const std::size_t lead =
      reinterpret_cast<std::uintptr_t>(range.volume.At(box.start) + range.offset) % kHugePageBytes;
  const std::size_t shares = (lead + range.bytes + kHugePageBytes - 1) / kHugePageBytes;

  ParallelFor(threads, static_cast<std::int64_t>(shares), [&](std::int64_t share, int) {
    const std::size_t end = std::min((share + 1) * kHugePageBytes - lead, range.bytes);
    for (std::size_t position = std::max(share * kHugePageBytes, lead) - lead; position < end;) {
      const auto row = static_cast<std::int64_t>((range.offset + position) / runBytes);
      const std::size_t inRun = (range.offset + position) % runBytes;
      const std::size_t bytes = std::min(runBytes - inRun, end - position);
      const Extent first = {box.start[0], box.start[1] + row % box.size[1], box.start[2] + row / box.size[1]};
      copy(range.volume.At(first) + inRun, position, bytes);
      position += bytes;
    }
  });
}

} // namespace

void Pack(const Threads& threads, const PackedRange& range, std::byte* packed) {
  ForEachRun(threads, range, [=](const std::byte* pixels, std::size_t position, std::size_t bytes) {
    std::memcpy(packed + position, pixels, bytes);
  });
}

void Unpack(const Threads& threads, const std::byte* packed, const PackedRange& range) {
  ForEachRun(threads, range, [=](std::byte* pixels, std::size_t position, std::size_t bytes) {
    std::memcpy(pixels, packed + position, bytes);
  });
}

} // namespace voxa::detail
