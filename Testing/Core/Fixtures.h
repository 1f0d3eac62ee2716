#pragma once

#include <itkMeanImageFilter.h>
#include <voxa/GPUImage.h>
#include <voxa/MeanImageFilter.h>

#include <catch2/catch.hpp>

#include "Images.h"
#include "Surroundings.h"

/// The core is tested through one filter: the mean of integers, which must give stock's bits.
namespace voxa::testing {

using Image = itk::Image<short, 3>;
using Resident = GPUImage<short, 3>;
using Mean = MeanImageFilter<Image, Image>;
using ResidentMean = MeanImageFilter<Image, Resident>;
using StockMean = itk::MeanImageFilter<Image, Image>;
using Pixels = std::vector<short>;

inline constexpr Extent kSize = {37, 21, 13};
inline constexpr std::uint64_t kBytes = kSize[0] * kSize[1] * kSize[2] * sizeof(short);

Image::Pointer Noise(std::uint64_t seed = 1, const Extent& size = kSize);
Resident::Pointer ResidentNoise(std::uint64_t seed = 1);

Mean::Pointer MeanOf(const Image* input, Backend backend);
ResidentMean::Pointer ResidentMeanOf(const Image* input, Backend backend);

/// What the host buffer holds now. It downloads nothing.
Pixels HostPixels(const Image* image);

/// Stock's mean of the host pixels, applied so many times.
Pixels StockResult(const Image* input, int times = 1, unsigned radius = 1);

/// Whether the image's host pixels are these. Failures print no long vectors this way.
inline bool Holds(const Image* image, const Pixels& pixels) {
  return HostPixels(image) == pixels;
}

/// Updates the filter and holds its output to stock's result for its input.
bool UpdatesRightly(StockMean& filter);

/// The description of what Update throws; empty if it throws nothing.
std::string ErrorOf(itk::ProcessObject& filter);

#define VOXA_EACH_BACKEND(name)                                     \
  const Backend name = GENERATE(from_range(AcceleratedBackends())); \
  CAPTURE(name)

} // namespace voxa::testing
