#include "Samples.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "Core/StridedCopy.h"
#include "Filters/Steps.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail::formats {

SampleSummary Measure(const Image& image) {
  return MeasureSamples(image.type, image.samples, image.SampleCount());
}

void SwapBytes(Image& image) {
  detail::SwapBytes(image.type, image.samples, image.SampleCount());
}

double SampleAt(const Image& image, std::int64_t offset) {
  return VisitSampleType(image.type, [&](auto zero) {
    return static_cast<double>(reinterpret_cast<const decltype(zero)*>(image.samples)[offset]);
  });
}

Image Converted(Image image, SampleType type, bool truncates) {
  const Image source = image;
  image.type = type;
  if (source.type == type || source.samples == nullptr) {
    return image;
  }
  image.Allocate();
  ConvertSamples(source.type, source.samples, source.SampleCount(), type, image.samples, truncates);
  return image;
}

Image Permuted(Image image, const std::vector<std::size_t>& order) {
  const Image source = image;
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> fromStrides;
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    image.axes[axis] = source.axes[order[axis]];
    sizes.push_back(image.axes[axis].size);
    fromStrides.push_back(source.Strides()[order[axis]]);
  }
  if (std::is_sorted(order.begin(), order.end()) || source.samples == nullptr) {
    return image;
  }
  image.Allocate();
  CopyStrided(sizes, SampleBytes(image.type), source.samples, fromStrides, image.samples,
              ApplicationThreads());
  return image;
}

} // namespace voxa::detail::formats
