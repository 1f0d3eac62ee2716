#include "Backends/CPU/Prefetch.h"

#include <hwy/cache_control.h>

#include <algorithm>

#include "Backends/CPU/Rows.h"

namespace voxa::detail::cpu {

void PrefetchPixels(const Volume& volume, const Extent& first, std::int64_t count) {
  const Box& box = volume.box;
  const std::int64_t begin = std::max(first[0], box.start[0]);
  const std::int64_t end = std::min(first[0] + count, box.End(0));
  if (begin >= end || first[1] < box.start[1] || first[1] >= box.End(1) || first[2] < box.start[2] ||
      first[2] >= box.End(2)) {
    return;
  }
  const std::byte* const pixels = volume.At({begin, first[1], first[2]});
  for (std::size_t at = 0, bytes = (end - begin) * volume.format.Bytes(); at < bytes; at += kCacheLineBytes) {
    hwy::Prefetch(pixels + at);
  }
}

} // namespace voxa::detail::cpu
