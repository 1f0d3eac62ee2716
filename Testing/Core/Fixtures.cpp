#include "Fixtures.h"

namespace voxa::testing {

Image::Pointer Noise(std::uint64_t seed, const Extent& size) {
  return NoiseImage<Image>(size, seed);
}

Resident::Pointer ResidentNoise(std::uint64_t seed) {
  return NoiseImage<Resident>(kSize, seed);
}

Mean::Pointer MeanOf(const Image* input, Backend backend) {
  auto filter = Mean::New();
  filter->SetInput(input);
  filter->SetBackend(backend);
  return filter;
}

ResidentMean::Pointer ResidentMeanOf(const Image* input, Backend backend) {
  auto filter = ResidentMean::New();
  filter->SetInput(input);
  filter->SetBackend(backend);
  return filter;
}

Pixels HostPixels(const Image* image) {
  const short* first = image->Image::GetBufferPointer();
  return {first, first + image->GetBufferedRegion().GetNumberOfPixels()};
}

Pixels StockResult(const Image* input, int times, unsigned radius) {
  Image::Pointer image = Image::New();
  image->Graft(input);
  for (int i = 0; i < times; ++i) {
    const auto stock = StockMean::New();
    stock->SetInput(image);
    stock->SetRadius(radius);
    stock->Update();
    image = stock->GetOutput();
  }
  return HostPixels(image);
}

bool UpdatesRightly(StockMean& filter) {
  filter.Modified();
  filter.Update();
  return Holds(filter.GetOutput(), StockResult(filter.GetInput(), 1, filter.GetRadius()[0]));
}

std::string ErrorOf(itk::ProcessObject& filter) {
  try {
    filter.Update();
  } catch (const itk::ExceptionObject& error) {
    return error.GetDescription();
  }
  return "";
}

} // namespace voxa::testing
