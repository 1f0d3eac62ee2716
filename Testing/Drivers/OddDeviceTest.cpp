// Small devices, several devices, and what Auto makes of a GPU.

#include <voxa/ShiftScaleImageFilter.h>

#include <sstream>

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Fixtures.h"
#include "Machine.h"

namespace voxa::testing {
namespace {

using Catch::Contains;

TEST_CASE("fp64 is missing", "[.scenario]") {
  REQUIRE_FALSE(ListDevices().at(0).hasFloat64);
  const Mean::Pointer mean = MeanOf(Noise(1, {9, 4, 3}), Backend::OpenCL);
  CHECK(UpdatesRightly(*mean));

  mean->SetRadius(21); // Its sums outgrow 32 bits.
  CHECK(UpdatesRightly(*mean));

  const auto scale = ShiftScaleImageFilter<Image, Image>::New();
  scale->SetInput(mean->GetInput());
  scale->SetBackend(Backend::OpenCL);
  scale->SetScale(0.5);
  CHECK(ErrorOf(*scale).empty());
  scale->SetScale(0.3);
  CHECK_THAT(ErrorOf(*scale), Contains("no fp64"));
  const ScopedVariable preference("VOXA_BACKEND", "opencl");
  scale->SetBackend(Backend::Auto);
  scale->Update();
  CHECK(scale->GetOutput()->GetPixel({}) == static_cast<short>(0.3 * scale->GetInput()->GetPixel({})));
  CHECK(scale->GetLastRun().cause == Cause::DeviceUnfit);
}

TEST_CASE("there are two devices", "[.scenario]") {
  const std::vector<DeviceInfo> devices = ListDevices();
  REQUIRE(devices.size() == 2);
  REQUIRE(devices[0].name != devices[1].name);
  const Image::Pointer input = Noise();
  const ResidentMean::Pointer first = ResidentMeanOf(input, Backend::OpenCL);
  {
    const ScopedVariable choice("VOXA_DEVICE", "1");
    first->UpdateOnDevice();
    CHECK(first->GetLastRun().device == devices[1].name);
  }
  const ScopedVariable choice("VOXA_DEVICE", devices[0].name.substr(1, 6));
  const Mean::Pointer second = MeanOf(first->GetOutput(), Backend::OpenCL);
  second->Update();
  CHECK(second->GetLastRun().device == devices[0].name);
  CHECK(Holds(second->GetOutput(), StockResult(input, 2)));
}

TEST_CASE("the device is mistyped", "[.scenario]") {
  const std::string typo = GENERATE("abacus", "7");
  const ScopedVariable choice("VOXA_DEVICE", typo);
  const auto namesTypo = Contains("VOXA_DEVICE is \"" + typo + "\"");
  CHECK_THAT(ErrorOf(*MeanOf(Noise(), Backend::OpenCL)), Contains(ListDevices().at(0).name));
  CHECK_THAT(ErrorOf(*MeanOf(Noise(), Backend::OpenCL)), namesTypo);
  CHECK_THAT(ErrorOf(*MeanOf(Noise(), Backend::Auto)), namesTypo);
  CHECK_THROWS_AS(WarmUp(), itk::ExceptionObject);
  CHECK_THROWS_AS(ResidentNoise()->Upload(), itk::ExceptionObject);
  const ScopedVariable preference("VOXA_BACKEND", "opencl");
  CHECK_THAT(ErrorOf(*MeanOf(Noise(), Backend::Auto)), namesTypo);
  CHECK(UpdatesRightly(*MeanOf(Noise(), Backend::CPU)));
}

/// It expects the name of the other device.
TEST_CASE("one of two GPUs fails its self-test", "[.scenario]") {
  const Image::Pointer input = Noise();
  for (const Backend backend : {Backend::Auto, Backend::OpenCL}) {
    const ResidentMean::Pointer mean = ResidentMeanOf(input, backend);
    mean->UpdateOnDevice();
    CHECK_THAT(mean->GetLastRun().device, Catch::StartsWith(Expected()));
    mean->GetOutput()->Download();
    CHECK(Holds(mean->GetOutput(), StockResult(input)));
  }
  const ScopedVariable choice("VOXA_DEVICE", Expected() == "basic" ? "pthread" : "basic");
  CHECK_THAT(ErrorOf(*MeanOf(input, Backend::OpenCL)), Contains("wrong results"));
}

/// Heavy enough, by the cost table, for a GPU to save a tenth of a second.
constexpr Extent kLongRows = {4096, 8, 4}; // A window that is far longer than a row costs little.

Mean::Pointer HeavyMean(Backend backend) {
  Mean::Pointer mean = MeanOf(Noise(1, kLongRows), backend);
  mean->SetRadius({{8000, 0, 0}});
  mean->SetNumberOfWorkUnits(1);
  return mean;
}

TEST_CASE("heavy work is repeated", "[.scenario]") {
  const Mean::Pointer light = MeanOf(Noise(), Backend::Auto);
  const Mean::Pointer heavy = HeavyMean(Backend::Auto);
  light->Update();
  heavy->Update();
  CHECK(light->GetLastRun().cause == Cause::CPUIsFaster);
  CHECK(heavy->GetLastRun().cause == Cause::NotWorthStarting);
  CHECK(Driver().calls == 0);
  const Pixels expected = HostPixels(heavy->GetOutput());

  std::ostringstream causes;
  for (int run = 0; run < 12 && heavy->GetLastRun().backend != Backend::OpenCL; ++run) {
    heavy->Modified();
    heavy->Update();
    causes << heavy->GetLastRun().cause << ' ';
  }
  CHECK_THAT(causes.str(), Contains(Expected()));
  CHECK((heavy->GetLastRun().backend == Backend::OpenCL) == (Expected() == "NotWorthBuilding"));
  CHECK(Holds(heavy->GetOutput(), expected));
  CHECK(UpdatesRightly(*light));
  CHECK(light->GetLastRun().backend == Backend::CPU);
}

TEST_CASE("heavy work meets a GPU that is known to be slow", "[.scenario]") {
  const Mean::Pointer heavy = HeavyMean(Backend::Auto);
  heavy->Update();
  CHECK(heavy->GetLastRun().cause == Cause::CPUIsFaster);
  CHECK(detail::opencl::MeasuredRates("").value_or(detail::opencl::Rates{}).startSeconds > 0);
  CHECK(Driver().calls == 0);
}

TEST_CASE("heavy work meets a started GPU", "[.scenario]") {
  const Image::Pointer input = Noise(1, {1024, 8, 2});
  const auto choiceFor = [&](const auto& heavy) {
    heavy->SetInput(input);
    heavy->SetRadius({{2000, 0, 0}});
    heavy->SetNumberOfWorkUnits(1);
    heavy->SetBackend(Backend::OpenCL); // Builds the programs.
    heavy->Update();
    heavy->SetBackend(Backend::Auto);
    heavy->Update();
    return heavy->GetLastRun().backend == Backend::OpenCL ? "GPU" : "CPU";
  };
  const std::string inIntegers = choiceFor(Mean::New());
  const std::string inDouble = choiceFor(MeanImageFilter<Image, itk::Image<double, 3>>::New());
  CHECK(inIntegers + " " + inDouble == Expected());
}

TEST_CASE("the GPU is slower than its rates", "[.scenario]") {
  const Mean::Pointer heavy = HeavyMean(Backend::OpenCL);
  heavy->SetRadius({{2000, 0, 0}});
  heavy->Update();
  const Pixels expected = HostPixels(heavy->GetOutput());
  heavy->SetBackend(Backend::Auto);
  Driver().launchSeconds = 1;
  for (int run = 0; run < 6; ++run) {
    heavy->Modified();
    heavy->Update();
    CHECK(Holds(heavy->GetOutput(), expected));
    CHECK(heavy->GetLastRun().cause == Cause::GPUIsFaster);
  }
}

TEST_CASE("light work comes before heavy work", "[.scenario]") {
  const Mean::Pointer light = MeanOf(Noise(1, kLongRows), Backend::OpenCL);
  const Mean::Pointer heavy = HeavyMean(Backend::Auto);
  light->Update();
  light->SetBackend(Backend::Auto);
  light->Update();
  CHECK(light->GetLastRun().backend == Backend::CPU);

  heavy->SetInput(light->GetOutput());
  light->Modified();
  heavy->Update();
  CHECK(light->GetLastRun().backend == Backend::OpenCL);
}

TEST_CASE("a light chain ends on the device", "[.scenario]") {
  const Mean::Pointer first = MeanOf(Noise(), Backend::Auto);
  const ResidentMean::Pointer second = ResidentMeanOf(first->GetOutput(), Backend::Auto);
  second->UpdateOnDevice();
  CHECK(first->GetLastRun().backend == Backend::OpenCL);
  CHECK(first->GetLastRun().cause == Cause::WantedOnDevice);
  CHECK(second->GetLastRun().uploadedBytes == 0);
}

TEST_CASE("A device without fp64 runs what it can within the contract", "[drivers]") {
  Machine("no-fp64").Play("fp64 is missing");
}

TEST_CASE("Either of two devices can be chosen, and an image moves between them", "[drivers]") {
  Machine machine;
  machine.environment["POCL_DEVICES"] = "pthread basic";
  machine.Play("there are two devices");
}

TEST_CASE("A VOXA_DEVICE that names no device is an error", "[drivers]") {
  Machine().Play("the device is mistyped");
}

TEST_CASE("A device that fails its self-test gives way to the next", "[drivers]") {
  const auto [faulty, sound] =
      GENERATE(table<std::string, std::string>({{"pthread", "basic"}, {"basic", "pthread"}}));
  Machine machine("gpu wrong-on-" + faulty);
  machine.environment["POCL_DEVICES"] = "pthread basic";
  machine.Play("one of two GPUs fails its self-test", sound);
}

TEST_CASE("Auto starts a GPU once the work repays it, but never OpenCL on the CPU", "[drivers][long]") {
  Machine("gpu").Play("heavy work is repeated", "NotWorthBuilding");
  Machine().Play("heavy work is repeated", "NotAGPU");
}

TEST_CASE("Auto goes by the rates that the self-test measured", "[drivers][long]") {
  Machine("gpu").Play("heavy work meets a started GPU", "GPU GPU");
  Machine("gpu slow-fp64").Play("heavy work meets a started GPU", "GPU CPU");
  for (const std::string fault : {"slow-fp32", "slow-bus", "slow-memory"}) {
    Machine("gpu " + fault).Play("heavy work meets a started GPU", "CPU CPU");
  }
  const Machine slow("gpu slow-bus");
  slow.Play("heavy work is repeated", "CPUIsFaster");
  slow.Play("heavy work meets a GPU that is known to be slow");
}

TEST_CASE("Auto makes the same choice however long a job has taken", "[drivers][long]") {
  Machine("gpu").Play("the GPU is slower than its rates");
}

TEST_CASE("Auto weighs the whole chain", "[drivers][long]") {
  const Machine machine("gpu");
  machine.Play("light work comes before heavy work");
  machine.Play("a light chain ends on the device");
}

} // namespace
} // namespace voxa::testing
