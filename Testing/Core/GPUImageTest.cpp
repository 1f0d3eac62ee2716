#include <itkAbsImageFilter.h>
#include <itkImageRegionIterator.h>

#include "Fixtures.h"

namespace voxa::testing {
namespace {

constexpr Image::IndexType kIndex = {{5, 6, 7}};

/// A result that only the device holds. Its filter and input are gone.
Resident::Pointer DeviceOnlyResult() {
  const ResidentMean::Pointer mean = ResidentMeanOf(Noise(), Backend::OpenCL);
  mean->Update();
  mean->GetOutput()->FillBuffer(-1); // So that a missed download shows.
  mean->Modified();
  mean->UpdateOnDevice();
  REQUIRE(mean->GetLastRun().downloadedBytes == 0);
  return mean->GetOutput();
}

TEST_CASE("An uploaded image is not uploaded again", "[gpuimage]") {
  const Resident::Pointer input = ResidentNoise();
  CHECK_FALSE(input->IsOnDevice());
  input->Upload();
  const Mean::Pointer mean = MeanOf(input, Backend::OpenCL);
  for (int update = 0; update < 2; ++update) {
    CHECK(UpdatesRightly(*mean));
    CHECK(mean->GetLastRun().uploadedBytes == 0);
    static_cast<void>(std::as_const(*input).GetPixel(kIndex));
    static_cast<void>(std::as_const(*input).GetBufferPointer());
    CHECK(input->IsOnDevice());
  }
}

TEST_CASE("Each way of changing a GPUImage ends the trust in its device copy", "[gpuimage]") {
  Pixels imported = HostPixels(Noise(3));
  const Resident::Pointer input = ResidentNoise();
  Image& base = *input;
  const Resident::Pointer twin = Resident::New();
  twin->SetPixelContainer(input->GetPixelContainer());
  twin->SetRegions(input->GetBufferedRegion());
  const std::vector<std::function<void()>> changes = {
      [&] { input->SetPixel(kIndex, 9999); },
      [&] { input->GetPixel(kIndex) = 9999; },
      [&] { (*input)[kIndex] = 9999; },
      [&] { input->FillBuffer(9999); },
      [&] { base.GetBufferPointer()[100] = 9999; },
      [&] { (*input->GetPixelContainer())[100] = 9999; },
      [&] { twin->SetPixel(kIndex, 9999); },
      [&] { base.SetPixelContainer(Noise(2)->GetPixelContainer()); },
      [&] { base.GetPixelContainer()->SetImportPointer(imported.data(), imported.size()); },
      [&] { base.Graft(Noise(2).GetPointer()); },
      [&] {
        itk::ImageRegionIterator<Resident>(input, input->GetBufferedRegion()).Set(9999);
        input->Modified();
      },
      [&] {
        input->Allocate();
        base.FillBuffer(9999);
      }};
  const std::size_t change = GENERATE_COPY(range<std::size_t>(0, changes.size()));
  CAPTURE(change);
  input->Upload();
  REQUIRE(input->IsOnDevice());
  changes[change]();
  CHECK_FALSE(input->IsOnDevice());
  CHECK(UpdatesRightly(*MeanOf(input, Backend::OpenCL)));
}

TEST_CASE("A resident chain transfers nothing until it is asked to", "[gpuimage]") {
  const Resident::Pointer input = ResidentNoise();
  input->Upload();
  const ResidentMean::Pointer first = ResidentMeanOf(input, Backend::OpenCL);
  const ResidentMean::Pointer second = ResidentMeanOf(first->GetOutput(), Backend::OpenCL);
  for (const ResidentMean::Pointer& filter : {first, second}) {
    filter->UpdateOnDevice();
    CHECK(filter->GetOutput()->IsOnDevice());
    CHECK(filter->GetLastRun().uploadedBytes + filter->GetLastRun().downloadedBytes == 0);
  }
  second->Update();
  CHECK(Holds(second->GetOutput(), StockResult(input, 2)));
  first->GetOutput()->Download();
  CHECK(Holds(first->GetOutput(), StockResult(input)));
}

TEST_CASE("Each way of reading a device-only result brings it back", "[gpuimage]") {
  const Resident::Pointer result = DeviceOnlyResult();
  const Resident& readOnly = *result;
  const std::vector<std::function<void()>> reads = {
      [&] { result->Download(); },
      [&] { result->Update(); },
      [&] { result->GetBufferPointer(); },
      [&] { static_cast<const Image&>(readOnly).GetBufferPointer(); },
      [&] { readOnly.GetPixel(kIndex); },
      [&] { readOnly.GetPixelContainer(); },
      [&] { itk::ImageRegionConstIterator<Image>(result, result->GetBufferedRegion()).Get(); },
      [&] { MeanOf(result, Backend::CPU)->Update(); },
      [&] { MeanOf(result, Backend::ITK)->Update(); },
      [&] {
        result->Modified();
        result->Download();
      }};
  const std::size_t read = GENERATE_COPY(range<std::size_t>(0, reads.size()));
  CAPTURE(read);
  REQUIRE_FALSE(Holds(result, StockResult(Noise())));
  reads[read]();
  CHECK(Holds(result, StockResult(Noise())));
}

TEST_CASE("A stock filter reads a device-only result, in place or not", "[gpuimage]") {
  const auto absolute = itk::AbsImageFilter<Resident, Resident>::New();
  absolute->SetInput(DeviceOnlyResult());
  absolute->SetInPlace(GENERATE(false, true));
  const Mean::Pointer mean = MeanOf(absolute->GetOutput(), Backend::OpenCL);
  CHECK(UpdatesRightly(*mean));
  const Pixels before = StockResult(Noise());
  CHECK(std::equal(before.begin(), before.end(), HostPixels(absolute->GetOutput()).begin(),
                   [](short value, short magnitude) { return std::abs(value) == magnitude; }));
}

TEST_CASE("A device copy survives being grafted, copied, moved and returned by value", "[gpuimage]") {
  const auto graftOf = [](const Resident::Pointer& image) {
    Resident::Pointer graft = Resident::New();
    graft->Graft(image.GetPointer());
    return graft;
  };
  std::vector<Resident::Pointer> images = {graftOf(DeviceOnlyResult())};
  images.push_back(graftOf(images.front()));
  images.push_back(images.back());
  const Resident::Pointer last = std::move(images.back());
  images.front()->Initialize();
  images.clear();
  ReleaseCachedMemory();

  REQUIRE(last->IsOnDevice());
  const Mean::Pointer mean = MeanOf(last, Backend::OpenCL);
  mean->Update();
  CHECK(mean->GetLastRun().uploadedBytes == 0);
  CHECK(Holds(mean->GetOutput(), StockResult(Noise(), 2)));
}

TEST_CASE("A later result does not overwrite the device copy of a disconnected one", "[gpuimage]") {
  const ResidentMean::Pointer mean = ResidentMeanOf(Noise(), Backend::OpenCL);
  mean->UpdateOnDevice();
  const Resident::Pointer once = mean->GetOutput();
  once->DisconnectPipeline();
  mean->SetInput(once);
  mean->UpdateOnDevice();
  once->Download();
  mean->GetOutput()->Download();
  CHECK(Holds(once, StockResult(Noise())));
  CHECK(Holds(mean->GetOutput(), StockResult(Noise(), 2)));
}

TEST_CASE("A device-only result is never downloaded into a buffer that replaced its own", "[gpuimage]") {
  Pixels imported(kBytes / 2, 7);
  const Resident::Pointer result = DeviceOnlyResult();
  static_cast<Image&>(*result).GetPixelContainer()->SetImportPointer(imported.data(), imported.size());
  result->Download();
  CHECK(Holds(result, Pixels(kBytes / 2, 7)));
}

TEST_CASE("An image that does not fit the device stays on the host", "[gpuimage]") {
  const ScopedVariable limit("VOXA_DEVICE_MEMORY", "16K");
  const Resident::Pointer input = ResidentNoise();
  input->Upload();
  CHECK_FALSE(input->IsOnDevice());
  const ResidentMean::Pointer mean = ResidentMeanOf(input, Backend::OpenCL);
  mean->UpdateOnDevice();
  CHECK_FALSE(mean->GetOutput()->IsOnDevice());
  CHECK(Holds(mean->GetOutput(), StockResult(input)));
}

} // namespace
} // namespace voxa::testing
