#include "Filters/grid/MaskBounds.h"

#include <algorithm>
#include <numeric>

#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {
namespace {

template <typename Value>
Box BoundsInSlice(const Volume& volume, std::int64_t z) {
  const auto isSet = [](Value value) { return value < Value{} || value > Value{}; };
  const std::int64_t components = volume.format.components;
  const std::int64_t length = volume.box.size[0] * components;
  Box bounds;
  for (std::int64_t y = 0; y < volume.box.size[1]; ++y) {
    const auto* const row = reinterpret_cast<const Value*>(volume.At({0, y, z}));
    // Counting becomes vector code, as a search does not.
    if (std::count_if(row, row + length, isSet) != 0) {
      const std::int64_t first = (std::find_if(row, row + length, isSet) - row) / components;
      const std::int64_t last =
          (std::find_if(std::reverse_iterator(row + length), std::reverse_iterator(row), isSet).base() - 1 -
           row) /
          components;
      bounds = Enclose(bounds, {{first, y, z}, {last + 1 - first, 1, 1}});
    }
  }
  return bounds;
}

} // namespace

Box BoundsOfMask(const PairedImage& mask) {
  const Threads threads = ApplicationThreads();
  Box bounds;
  for (Array array : mask.volumes) {
    Refresh(array, threads);
    const std::int64_t slices = array.host.box.size[2];
    const auto measure =
        VisitPixelType(mask.Type(), [](auto zero) { return &BoundsInSlice<decltype(zero)>; });
    std::vector<Box> parts(array.host.batch * slices);
    ParallelFor(threads, static_cast<std::int64_t>(parts.size()), [&](std::int64_t part, int) {
      parts[part] = measure(array.host.Members(part / slices, 1), part % slices);
    });
    bounds = std::accumulate(parts.begin(), parts.end(), bounds, Enclose);
  }
  return bounds;
}

} // namespace voxa::detail
