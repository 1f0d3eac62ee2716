#pragma once

#include <itkProcessObject.h>

#include "Inputs.h"

/// Filters that take turns with their stock classes on the CPU.
namespace voxa::benchmarks {

struct Race {
  std::string name;
  std::int64_t largestEdge;
  /// A new filter that is set up: Voxa's or stock's.
  std::function<itk::ProcessObject::Pointer(bool isVoxas, const Size&)> make;
  /// Some numbers of its result.
  std::function<std::vector<double>(const itk::ProcessObject&)> sample;
};

template <typename TImage>
const TImage* Input(const Size& size, Pattern pattern) {
  return ImageOf<typename TImage::PixelType, 3>(size, pattern, false);
}

template <typename TImage>
std::vector<double> SomePixelsOf(const TImage& image) {
  const std::size_t count = image.GetBufferedRegion().GetNumberOfPixels();
  std::vector<double> values;
  for (std::size_t pixel = 0; pixel < count; pixel += count / 1009 + 1) {
    values.push_back(image.GetBufferPointer()[pixel]);
  }
  return values;
}

std::vector<Race> IntensityRaces();
std::vector<Race> LabelRaces();

} // namespace voxa::benchmarks
