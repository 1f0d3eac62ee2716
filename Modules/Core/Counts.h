#pragma once

#include <cstdint>
#include <vector>

#include "voxa/detail/Volume.h"

/// A table of counts is one pixel of UInt32. Each count is two of its components, the low half first, since
/// every device has atomics of 32 bits.
namespace voxa::detail {

inline PixelFormat CountsFormat(std::size_t counts) {
  return {PixelType::UInt32, 2 * static_cast<int>(counts)};
}

/// Summed over the members of a table on the host.
inline std::vector<std::uint64_t> ReadCounts(const Volume& table) {
  std::vector<std::uint64_t> counts(table.format.components / 2);
  const auto* halves = reinterpret_cast<const std::uint32_t*>(table.host);
  for (std::int64_t member = 0; member < table.batch; ++member) {
    for (std::uint64_t& count : counts) {
      count += halves[0] + (std::uint64_t{halves[1]} << 32);
      halves += 2;
    }
  }
  return counts;
}

/// Those that follow the image among a graph's outputs, if it has any.
inline std::vector<std::uint64_t> CountsAmong(const std::vector<Array>& outputs) {
  return outputs.size() > 1 ? ReadCounts(outputs[1].host) : std::vector<std::uint64_t>();
}

inline void AddToCount(std::uint64_t count, std::uint32_t* halves) {
  const std::uint64_t total = count + halves[0] + (std::uint64_t{halves[1]} << 32);
  halves[0] = static_cast<std::uint32_t>(total);
  halves[1] = static_cast<std::uint32_t>(total >> 32);
}

inline void AddToCounts(const std::vector<std::uint64_t>& counts, const Volume& table) {
  for (std::size_t index = 0; index < counts.size(); ++index) {
    AddToCount(counts[index], reinterpret_cast<std::uint32_t*>(table.host) + 2 * index);
  }
}

} // namespace voxa::detail
