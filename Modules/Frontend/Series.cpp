#include "Frontend/Series.h"

#include <algorithm>
#include <map>
#include <utility>

#include "Core/HostCopy.h"
#include "Core/StridedCopy.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {
namespace {

using Axes = std::vector<StridedArray::Axis>;

/// A larger volume fills a device by itself, and is better sent in slabs.
constexpr std::int64_t kMostPixelsOfMember = 1 << 21;
constexpr std::int64_t kMostPixelsOfBatch = 1 << 26;

std::int64_t CountOf(const Axes& axes) {
  std::int64_t count = 1;
  for (const StridedArray::Axis& axis : axes) {
    count *= axis.size;
  }
  return count;
}

/// In the order of a series' memory.
Axes AxesOf(const StridedArray& array) {
  Axes axes = array.components;
  axes.insert(axes.end(), array.spatial.begin(), array.spatial.end());
  axes.insert(axes.end(), array.channels.begin(), array.channels.end());
  return axes;
}

bool IsDense(const Axes& axes) {
  std::int64_t stride = 1;
  return std::all_of(axes.begin(), axes.end(), [&](const StridedArray::Axis& axis) {
    return std::exchange(stride, stride * axis.size) == axis.stride || axis.size == 1;
  });
}

Volume AllocateSamples(SampleType type, std::int64_t count) {
  return AllocateHostVolume({PixelType::UInt8, static_cast<int>(SampleBytes(type))}, {{}, {count, 1, 1}});
}

void MakeDense(const Axes& axes, SampleType type, const std::byte* from, std::byte* to,
               const Threads& threads) {
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> strides;
  for (const auto& [size, stride] : axes) {
    sizes.push_back(size);
    strides.push_back(stride);
  }
  CopyStrided(sizes, SampleBytes(type), from, strides, to, threads);
}

/// 64-bit integers, which NumPy makes by default, seldom need their range.
PixelType NarrowestType(SampleType wide, const std::byte* samples, std::int64_t count) {
  const SampleSummary range = MeasureSamples(wide, samples, count);
  for (const PixelType type : {WorkingType(wide), PixelType::UInt32}) {
    if (range.least >= Traits(type).lowest && range.greatest <= Traits(type).highest) {
      return type;
    }
  }
  return PixelType::Float64;
}

} // namespace

Extent StridedArray::Size() const {
  Extent size{1, 1, 1};
  std::transform(spatial.begin(), spatial.end(), size.begin(), [](const Axis& axis) { return axis.size; });
  return size;
}

PixelType WorkingType(SampleType type) {
  return type == SampleType::Int64    ? PixelType::Int32
         : type == SampleType::UInt64 ? PixelType::UInt32
                                      : static_cast<PixelType>(type);
}

std::int64_t MostMembers(const Box& box) {
  return box.Pixels() > kMostPixelsOfMember ? 1 : kMostPixelsOfBatch / box.Pixels();
}

Series ToSeries(StridedArray array, const Threads& threads, const Extent& start) {
  const Axes axes = AxesOf(array);
  const std::int64_t count = CountOf(axes);
  Volume block{{}, {}, array.samples, std::move(array.memory)};
  if (!IsDense(axes)) {
    const Volume source = std::exchange(block, AllocateSamples(array.type, count));
    MakeDense(axes, array.type, source.host, block.host, threads);
  }
  PixelType type = WorkingType(array.type);
  if (IsWideInteger(array.type)) {
    type = NarrowestType(array.type, block.host, count);
    const Volume source = std::exchange(block, AllocateSamples(ToSampleType(type), count));
    ConvertSamples(array.type, source.host, count, ToSampleType(type), block.host);
  }

  block.format = {type, static_cast<int>(CountOf(array.components))};
  block.box = {start, array.Size()};
  block.batch = CountOf(array.channels);
  const std::int64_t together = MostMembers(block.box);
  Series series;
  for (std::int64_t first = 0; first < block.batch; first += together) {
    series.push_back({block.Members(first, std::min(together, block.batch - first))});
  }
  return series;
}

void Fill(const StridedArray& array, PixelType type, const Threads& threads,
          const std::function<void(std::byte*)>& write) {
  Axes axes = AxesOf(array);
  const std::int64_t count = CountOf(axes);
  const Volume dense = IsDense(axes) ? Volume{{}, {}, array.samples} : AllocateSamples(array.type, count);
  if (array.type == ToSampleType(type)) {
    write(dense.host);
  } else {
    const Volume narrow = AllocateSamples(ToSampleType(type), count);
    write(narrow.host);
    ConvertSamples(ToSampleType(type), narrow.host, count, array.type, dense.host);
  }
  if (dense.host == array.samples) {
    return;
  }
  // Seen from the array, it is the dense copy whose axes are out of order.
  std::multimap<std::int64_t, StridedArray::Axis> byStride;
  std::int64_t stride = 1;
  for (const StridedArray::Axis& axis : axes) {
    byStride.insert({axis.stride, {axis.size, std::exchange(stride, stride * axis.size)}});
  }
  std::transform(byStride.begin(), byStride.end(), axes.begin(),
                 [](const auto& entry) { return entry.second; });
  MakeDense(axes, array.type, dense.host, array.samples, threads);
}

void Store(const Series& series, const StridedArray& array, const Threads& threads) {
  Fill(array, series.front().host.format.type, threads, [&](std::byte* next) {
    for (const Array& source : series) {
      Array copy = source;
      copy.host.host = std::exchange(next, next + source.host.Bytes());
      if (source.hostIsStale) {
        Refresh(copy, threads);
      } else {
        CopyPixels(threads, source.host, copy.host);
      }
    }
  });
}

Series CopyToDevice(Series series, const Threads& threads, const BackendRequest& request) {
  for (Array& array : series) {
    if (array.hostIsStale) {
      continue;
    }
    TryUpload(array, threads, request);
    const Volume source = std::exchange(array.host, array.host.WithoutPixels());
    array.hostIsStale = array.device != nullptr;
    if (!array.hostIsStale) {
      EnsureHostBuffer(array.host);
      CopyPixels(threads, source, array.host);
    }
  }
  return series;
}

} // namespace voxa::detail
