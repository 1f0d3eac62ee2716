// No stale pixel with plain images, whatever an application does between and during updates.

#include <itkAbsImageFilter.h>
#include <itkSubtractImageFilter.h>

#include <memory>

#include "Fixtures.h"

namespace voxa::testing {
namespace {

using Abs = itk::AbsImageFilter<Image, Image>;

Abs::Pointer AbsOf(const Image* input, bool isInPlace) {
  auto filter = Abs::New();
  filter->SetInput(input);
  filter->SetInPlace(isInPlace);
  return filter;
}

Pixels Absolute(Pixels pixels) {
  for (short& pixel : pixels) {
    pixel = static_cast<short>(std::abs(pixel));
  }
  return pixels;
}

/// Runs a Voxa filter on its own output buffer, as ITK's composite filters do.
class Composite final : public itk::ImageToImageFilter<Image, Image> {
public:
  using Pointer = itk::SmartPointer<Composite>;

  static Pointer New() {
    Pointer filter = new Composite;
    filter->UnRegister();
    return filter;
  }

  const Mean::Pointer inner = Mean::New();
  const short* allocated = nullptr;
  bool allocatesFirst = false;

private:
  void GenerateData() override {
    if (allocatesFirst) {
      AllocateOutputs();
      allocated = GetOutput()->GetBufferPointer();
    }
    inner->SetInput(GetInput());
    inner->GraftOutput(GetOutput());
    inner->Update();
    GraftOutput(inner->GetOutput());
  }
};

TEST_CASE("An input that changes between updates is read anew", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  Pixels imported = HostPixels(Noise(3));
  const Image::Pointer input = Noise();
  const Mean::Pointer mean = MeanOf(input, backend);
  REQUIRE(UpdatesRightly(*mean));
  const Pixels first = HostPixels(mean->GetOutput());

  SECTION("a pixel is edited without Modified") {
    input->SetPixel({{5, 5, 5}}, static_cast<short>(input->GetPixel({{5, 5, 5}}) ^ 0x4000));
  }
  SECTION("the pixel container is swapped") {
    input->SetPixelContainer(Noise(2)->GetPixelContainer());
  }
  SECTION("an import pointer is set") {
    input->GetPixelContainer()->SetImportPointer(imported.data(), imported.size());
  }
  CHECK(UpdatesRightly(*mean));
  CHECK_FALSE(Holds(mean->GetOutput(), first));
}

TEST_CASE("An intermediate that is edited between updates is read anew", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Mean::Pointer first = MeanOf(Noise(), backend);
  const Mean::Pointer second = MeanOf(first->GetOutput(), backend);
  second->Update();
  first->GetOutput()->FillBuffer(7);
  second->Modified();
  second->Update();
  CHECK(Holds(second->GetOutput(), Pixels(kBytes / 2, 7)));
}

TEST_CASE("A stock filter runs in place before, between and after Voxa filters", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const auto chain = [](const std::function<StockMean::Pointer(const Image*)>& meanOf, bool isInPlace) {
    const Abs::Pointer before = AbsOf(Noise(), isInPlace);
    const StockMean::Pointer first = meanOf(before->GetOutput());
    const auto between = itk::SubtractImageFilter<Image>::New();
    between->SetInput(first->GetOutput());
    between->SetConstant2(16000);
    between->SetInPlace(isInPlace);
    const StockMean::Pointer second = meanOf(between->GetOutput());
    const Abs::Pointer after = AbsOf(second->GetOutput(), isInPlace);
    after->Update();
    return HostPixels(after->GetOutput());
  };
  const bool agree = chain([&](const Image* input) { return MeanOf(input, backend); }, true) ==
                     chain([](const Image* input) { return MeanOf(input, Backend::ITK); }, false);
  CHECK(agree);
}

TEST_CASE("A stock consumer reads a released chain's result", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise();
  const Mean::Pointer first = MeanOf(input, backend);
  const Mean::Pointer second = MeanOf(first->GetOutput(), backend);
  first->ReleaseDataFlagOn();
  second->ReleaseDataFlagOn();
  const Abs::Pointer consumer = AbsOf(second->GetOutput(), false);
  consumer->Update();
  CHECK(Holds(consumer->GetOutput(), Absolute(StockResult(input, 2))));
}

TEST_CASE("A composite grafts its plain output onto a Voxa filter and back", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Composite::Pointer composite = Composite::New();
  composite->allocatesFirst = GENERATE(false, true);
  composite->inner->SetBackend(backend);
  for (const std::uint64_t seed : {1, 2}) {
    const Image::Pointer input = Noise(seed);
    composite->SetInput(input);
    composite->Update();
    CHECK(Holds(composite->GetOutput(), StockResult(input)));
    CHECK((!composite->allocatesFirst || composite->GetOutput()->GetBufferPointer() == composite->allocated));
  }
}

TEST_CASE("An imported output buffer is filled, even when the output is released", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  Pixels buffer(kBytes / 2);
  const Image::Pointer input = Noise();
  const Mean::Pointer first = MeanOf(input, backend);
  first->GetOutput()->GetPixelContainer()->SetImportPointer(buffer.data(), buffer.size());
  first->ReleaseDataFlagOn();
  MeanOf(first->GetOutput(), backend)->Update();
  const bool isFilled = buffer == StockResult(input);
  CHECK(isFilled);
}

TEST_CASE("The input may be grafted as the output", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise();
  const Pixels expected = StockResult(input);
  const Mean::Pointer mean = MeanOf(input, backend);
  mean->GraftOutput(input);
  mean->Update();
  CHECK(Holds(input, expected));
}

TEST_CASE("A disconnected output keeps its pixels while the filter runs on", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise();
  Mean::Pointer mean = MeanOf(input, backend);
  mean->Update();
  const Image::Pointer once = mean->GetOutput();
  once->DisconnectPipeline();
  mean->SetInput(once);
  mean->Update();
  const Image::Pointer twice = mean->GetOutput();
  mean = nullptr;
  CHECK(Holds(once, StockResult(input)));
  CHECK(Holds(twice, StockResult(input, 2)));
}

TEST_CASE("One output feeds two consumers", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise();
  const Mean::Pointer shared = MeanOf(input, backend);
  shared->SetReleaseDataFlag(GENERATE(false, true));
  const Mean::Pointer left = MeanOf(shared->GetOutput(), backend);
  const Mean::Pointer right =
      MeanOf(shared->GetOutput(), GENERATE(Backend::Auto, Backend::CPU, Backend::ITK));
  const auto join = itk::SubtractImageFilter<Image>::New();
  join->SetInput1(left->GetOutput());
  join->SetInput2(right->GetOutput());
  join->InPlaceOff();
  join->Update();
  CHECK(Holds(left->GetOutput(), StockResult(input, 2)));
  CHECK(Holds(right->GetOutput(), StockResult(input, 2)));
}

TEST_CASE("After a consumer throws, each image is right or released, and the next update works",
          "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise();
  const Mean::Pointer first = MeanOf(input, backend);
  const bool releases = GENERATE(false, true);
  first->SetReleaseDataFlag(releases);
  const Mean::Pointer second = MeanOf(first->GetOutput(), backend);
  const Mean::Pointer third = MeanOf(second->GetOutput(), backend);

  bool fails = true;
  SECTION("an observer throws midway") {
    second->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject&) {
      if (fails && second->GetProgress() > 0) {
        throw itk::ExceptionObject(__FILE__, __LINE__, "the observer failed");
      }
    });
  }
  SECTION("the filter refuses its parameters") {
    second->SetRadius(1 << 29);
  }
  CHECK_FALSE(ErrorOf(*third).empty());
  CHECK((first->GetOutput()->GetDataReleased() ? releases : Holds(first->GetOutput(), StockResult(input))));
  CHECK(second->GetOutput()->GetDataReleased());

  fails = false;
  second->SetRadius(1);
  third->Update();
  CHECK(Holds(third->GetOutput(), StockResult(input, 3)));
}

TEST_CASE("An application takes over an output's buffer and deletes it", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise(1, {70, 60, 50}); // Large enough for the pool.
  const Pixels expected = StockResult(input);
  MeanOf(input, backend)->Update();

  Mean::Pointer mean = MeanOf(input, backend);
  mean->Update();
  mean->GetOutput()->GetPixelContainer()->ContainerManageMemoryOff();
  const std::unique_ptr<short[]> taken(mean->GetOutput()->GetBufferPointer()); // NOLINT(*-avoid-c-arrays)
  mean = MeanOf(Noise(2, {70, 60, 50}), backend);
  mean->Update();
  CHECK(mean->GetOutput()->GetBufferPointer() != taken.get());
  CHECK(std::equal(expected.begin(), expected.end(), taken.get()));
}

TEST_CASE("An observer sees the intermediate, and its edits reach the next filter", "[coherence]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise();
  const Mean::Pointer first = MeanOf(input, backend);
  first->ReleaseDataFlagOn();
  const Mean::Pointer second = MeanOf(first->GetOutput(), backend);
  bool sawResult = false;
  const auto lookAndEdit = [&](const itk::EventObject&) {
    sawResult = Holds(first->GetOutput(), StockResult(input));
    first->GetOutput()->FillBuffer(7);
  };
  Pixels expected(kBytes / 2, 7);

  SECTION("at the producer's end") {
    first->AddObserver(itk::EndEvent(), lookAndEdit);
  }
  SECTION("at the consumer's start") {
    second->AddObserver(itk::StartEvent(), lookAndEdit);
  }
  SECTION("at the consumer's end, when it is too late to matter") {
    second->AddObserver(itk::EndEvent(), lookAndEdit);
    expected = StockResult(input, 2);
  }
  second->Update();
  CHECK(sawResult);
  CHECK(Holds(second->GetOutput(), expected));
}

TEST_CASE("A subclass's edits reach the next filter", "[coherence]") {
  struct Editing : Mean {
    void GenerateData() override {
      Mean::GenerateData();
      GetOutput()->FillBuffer(7);
    }
  };
  VOXA_EACH_BACKEND(backend);
  const Mean::Pointer first = new Editing;
  first->UnRegister();
  first->SetInput(Noise());
  first->SetBackend(backend);
  const Mean::Pointer second = MeanOf(first->GetOutput(), backend);
  second->Update();
  CHECK(Holds(second->GetOutput(), Pixels(kBytes / 2, 7)));
}

} // namespace
} // namespace voxa::testing
