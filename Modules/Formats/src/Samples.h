#pragma once

#include <cstdint>
#include <vector>

#include "Image.h"

/// Work on all of an image's samples. Where an image has none yet, only its description changes.
namespace voxa::detail::formats {

SampleSummary Measure(const Image& image);

double SampleAt(const Image& image, std::int64_t offset);

/// See ConvertSamples.
Image Converted(Image image, SampleType type, bool truncates = false);

/// Axis i of the result is axis `order[i]` of the image.
Image Permuted(Image image, const std::vector<std::size_t>& order);

void SwapBytes(Image& image);

} // namespace voxa::detail::formats
