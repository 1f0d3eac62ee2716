#pragma once

#include "voxa/detail/Volume.h"

/// The hardware foresees reads along a row only, and too late to use the memory's full rate.
namespace voxa::detail::cpu {

/// It must not be inline, since GCC drops the calls of a function that it sees do nothing else.
void PrefetchPixels(const Volume& volume, const Extent& first, std::int64_t count);

/// Asks for those of a row's pixels that the volume has, unless it is so small that the cache has them.
inline void PrefetchRow(const Volume& volume, const Extent& first, std::int64_t count) {
  constexpr std::size_t kMostCachedBytes = std::size_t{4} << 20;
  if (volume.MemberBytes() > kMostCachedBytes) {
    PrefetchPixels(volume, first, count);
  }
}

/// The same for the row that a walk along `axis` will soon come to.
inline void PrefetchAhead(const Volume& volume, Extent first, std::int64_t count, int axis = 1) {
  first[axis] += 2;
  PrefetchRow(volume, first, count);
}

} // namespace voxa::detail::cpu
