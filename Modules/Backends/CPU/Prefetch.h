#pragma once

#include "voxa/detail/Volume.h"

/// The hardware foresees reads along a row only, and too late to use the memory's full rate.
namespace voxa::detail::cpu {

/// Asks for those of a row's pixels that the volume has. It must not be inline, since GCC drops the calls of
/// a function that it sees do nothing else.
void PrefetchRow(const Volume& volume, const Extent& first, std::int64_t count);

/// The same for the row that a walk along `axis` will soon come to.
inline void PrefetchAhead(const Volume& volume, Extent first, std::int64_t count, int axis = 1) {
  first[axis] += 2;
  PrefetchRow(volume, first, count);
}

} // namespace voxa::detail::cpu
