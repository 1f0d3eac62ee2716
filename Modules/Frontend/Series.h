#pragma once

#include <functional>
#include <vector>

#include "Frontend/Samples.h"
#include "voxa/detail/Executor.h"

/// Between a caller's array, of any layout and type, and the dense volumes that filters take.
namespace voxa::detail {

/// A caller's samples as they lie in memory.
struct StridedArray {
  struct Axis {
    std::int64_t size;
    std::int64_t stride; ///< In samples.
  };

  SampleType type;
  std::byte* samples;
  std::shared_ptr<Memory> memory; ///< Null where the caller keeps them alive.
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::vector<Axis> components{}; ///< Their values make up one pixel.
  std::vector<Axis> spatial{};    ///< From x on.
  std::vector<Axis> channels{};   ///< Each place along these has a volume, which is filtered alone.
  // NOLINTEND(readability-redundant-member-init)

  Extent Size() const;
};

/// The volumes of an image, one for each channel, with the first axis of channels running fastest. Small ones
/// are batched, so that they share their launches and transfers.
using Series = std::vector<Array>;

/// The type that such samples are filtered in, if 64-bit integers need no more than 32 bits.
PixelType WorkingType(SampleType type);

/// How many volumes of this size make one array of a series, at most.
std::int64_t MostMembers(const Box& box);

/// It shares the array's memory where it can. 64-bit integers get as narrow a type as holds them, or else
/// double. `start` is the index of the first pixel.
Series ToSeries(StridedArray array, const Threads& threads, const Extent& start = {});

/// Has `write` put dense volumes of this type in a buffer, one after another, and gives the array those
/// values. The array has no gaps, but its axes may be in any order.
void Fill(const StridedArray& array, PixelType type, const Threads& threads,
          const std::function<void(std::byte*)>& write);

/// Copies a series into an array of its shape, from the device if need be.
void Store(const Series& series, const StridedArray& array, const Threads& threads);

/// A copy that shares no host memory with the series. It is on the device alone, as far as there is room.
Series CopyToDevice(Series series, const Threads& threads, const BackendRequest& request);

} // namespace voxa::detail
