// What the iterative filters do between iterations, which must be what stock's do.

#include <voxa/GPUImage.h>
#include <voxa/GradientAnisotropicDiffusionImageFilter.h>

#include "Parity.h"

namespace voxa::testing {
namespace {

using Image = itk::Image<float, 3>;
using Filter = GradientAnisotropicDiffusionImageFilter<Image, Image>;
using Stock = Filter::Superclass;
constexpr Extent kSize = {20, 11, 6};

/// What a program saw: a line for each event, and the output each time that it looked.
struct Diary {
  std::vector<std::string> events;
  std::vector<Picture> pictures;

  void Look(Stock& filter) {
    events.push_back("looked after " + std::to_string(filter.GetElapsedIterations()));
    pictures.push_back(ToPicture(*filter.GetOutput()));
  }
};

void CheckLikeStock(const std::function<void(Stock&, Diary&)>& program) {
  const Picture input = ToPicture(*NoiseImage<Image>(kSize));
  const auto run = [&](Stock& filter) {
    Diary diary;
    filter.SetInput(ToImage<Image>(input));
    filter.SetNumberOfIterations(4);
    program(filter, diary);
    diary.Look(filter);
    return diary;
  };
  const Diary expected = run(*Stock::New());
  for (const Backend backend : AcceleratedBackends()) {
    INFO(backend);
    const auto filter = Filter::New();
    filter->SetBackend(backend);
    const Diary actual = run(*filter);
    REQUIRE(actual.events == expected.events);
    for (std::size_t i = 0; i < actual.pictures.size(); ++i) {
      CHECK_THAT(
          FindViolation(input, expected.pictures[i], actual.pictures[i], Contract::OfRange(input, 1e-5)),
          Catch::Equals(""));
    }
  }
}

TEST_CASE("Observers get stock's events, see the current pixels, and may change things", "[iteration]") {
  const bool isInPlace = GENERATE(false, true);
  CheckLikeStock([&](Stock& filter, Diary& diary) {
    filter.SetInPlace(isInPlace);
    filter.AddObserver(itk::AnyEvent(), [&](const itk::EventObject& event) {
      if (!itk::DeleteEvent().CheckEvent(&event)) {
        diary.events.push_back(event.GetEventName() + std::to_string(filter.GetProgress()));
      }
    });
    filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject&) {
      diary.Look(filter);
      filter.GetOutput()->GetBufferPointer()[filter.GetElapsedIterations()] = 5;
      filter.SetTimeStep(filter.GetTimeStep() / 2);
    });
    filter.Update();
    filter.RemoveAllObservers();
  });
}

TEST_CASE("An RMS limit halts, and an abort leaves the last iteration to go on from", "[iteration]") {
  CheckLikeStock([](Stock& filter, Diary&) {
    filter.SetMaximumRMSError(0.1);
    filter.Update();
  });
  CheckLikeStock([](Stock& filter, Diary& diary) {
    filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject&) {
      filter.SetAbortGenerateData(filter.GetElapsedIterations() == 1);
    });
    CHECK_THROWS_AS(filter.Update(), itk::ProcessAborted);
    diary.Look(filter);
    filter.RemoveAllObservers();
    filter.Update();
  });
}

TEST_CASE("Manual reinitialization goes on from the last update, also on another back end", "[iteration]") {
  CheckLikeStock([](Stock& filter, Diary& diary) {
    filter.ManualReinitializationOn();
    filter.SetConductanceScalingUpdateInterval(3);
    for (const int iterations : {2, 4, 5}) {
      if (auto* ours = dynamic_cast<Filter*>(&filter); ours != nullptr && iterations == 5) {
        ours->SetBackend(Backend::ITK);
      }
      filter.SetNumberOfIterations(iterations);
      filter.Update();
      diary.Look(filter);
    }
  });
}

TEST_CASE("All iterations stay on the device, and a volume that does not fit goes to the CPU",
          "[iteration]") {
  if (!VOXA_WITH_OPENCL) {
    return ReportSkipped("there is no OpenCL");
  }
  using Resident = GPUImage<float, 3>;
  const auto filter = GradientAnisotropicDiffusionImageFilter<Image, Resident>::New();
  const auto input = NoiseImage<Resident>({40, 40, 40});
  const ScopedVariable preference("VOXA_BACKEND", "opencl");
  filter->SetInput(input);
  filter->SetNumberOfIterations(6);
  filter->Update();
  const Picture expected = ToPicture(*filter->GetOutput());
  CHECK(filter->GetLastRun().uploadedBytes == 256000);
  CHECK(filter->GetLastRun().downloadedBytes == 256000);

  input->Upload();
  filter->Modified();
  filter->UpdateOnDevice();
  CHECK(filter->GetLastRun().uploadedBytes + filter->GetLastRun().downloadedBytes == 0);
  filter->GetOutput()->Download();
  CHECK((ToPicture(*filter->GetOutput()).values == expected.values));

  const ScopedVariable cap("VOXA_DEVICE_MEMORY", "400K");
  input->Modified();
  filter->Update();
  CHECK(filter->GetLastRun().backend == Backend::CPU);
  CHECK_THAT(filter->GetLastRun().reason, Catch::Contains("whole image"));
  CHECK(FindViolation(expected, expected, ToPicture(*filter->GetOutput()), Contract::OfRange(expected, 1e-5))
            .empty());
}

TEST_CASE("A custom difference function runs on stock", "[iteration]") {
  struct Custom : itk::GradientNDAnisotropicDiffusionFunction<Image> {
    float ComputeUpdate(const NeighborhoodType& /*pixels*/, void* /*data*/,
                        const FloatOffsetType& /*offset*/) override {
      return 16;
    }
  };
  const itk::SmartPointer<Custom> function = new Custom;
  function->UnRegister();
  const auto input = NoiseImage<Image>(kSize);
  const auto filter = Filter::New();
  filter->SetInput(input);
  filter->SetDifferenceFunction(function);
  filter->Update();
  CHECK_THAT(filter->GetLastRun().reason, Catch::Contains("custom difference function"));
  CHECK(filter->GetOutput()->GetBufferPointer()[0] == input->GetBufferPointer()[0] + 1);
}

} // namespace
} // namespace voxa::testing
