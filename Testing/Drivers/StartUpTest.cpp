// Drivers that fail while they load, compile or first run, and the helper that takes the blow.

#include "Fixtures.h"
#include "Machine.h"

namespace voxa::testing {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

/// It expects the cause's name, a colon, and part of the message.
TEST_CASE("the device is avoided", "[.scenario]") {
  const std::size_t colon = Expected().find(": ");
  const std::string symptom = Expected().substr(colon + 2);
  const Image::Pointer input = Noise();
  CHECK_THAT(ErrorOf(*MeanOf(input, Backend::OpenCL)), Contains(symptom));

  // Auto wants a GPU for a result that is to stay there.
  const ResidentMean::Pointer mean = ResidentMeanOf(input, Backend::Auto);
  mean->UpdateOnDevice();
  CHECK(mean->GetLastRun().backend == Backend::CPU);
  CHECK(Catch::Detail::stringify(mean->GetLastRun().cause) == Expected().substr(0, colon));
  CHECK_THAT(mean->GetLastRun().reason, Contains(symptom));
  CHECK(Holds(mean->GetOutput(), StockResult(input)));
}

TEST_CASE("the device works", "[.scenario]") {
  const Mean::Pointer mean = MeanOf(Noise(), Backend::OpenCL);
  for (const unsigned radius : {1, 0}) { // Two programs.
    mean->SetRadius(radius);
    CHECK(UpdatesRightly(*mean));
  }
  CHECK(mean->GetLastRun().cause == Cause::Requested);
  CHECK_THAT(mean->GetLastRun().reason, Contains(Expected()));
}

TEST_CASE("a start times out and the next has time enough", "[.scenario]") {
  const ScopedVariable preference("VOXA_BACKEND", "opencl");
  const Mean::Pointer mean = MeanOf(Noise(), Backend::Auto);
  {
    const ScopedVariable timeout("VOXA_HELPER_TIMEOUT", "0.001");
    CHECK(UpdatesRightly(*mean));
    CHECK(mean->GetLastRun().cause == Cause::DeviceFailed);
  }
  CHECK(UpdatesRightly(*mean));
  CHECK(mean->GetLastRun().backend == Backend::OpenCL);
}

TEST_CASE("many filters meet a hung driver", "[.scenario]") {
  const ScopedVariable preference("VOXA_BACKEND", "opencl");
  const Mean::Pointer mean = MeanOf(Noise(), Backend::Auto);
  for (int run = 0; run < 20; ++run) {
    CHECK(UpdatesRightly(*mean));
    CHECK(mean->GetLastRun().cause == Cause::DeviceFailed);
  }
}

TEST_CASE("there is no device", "[.scenario]") {
  CHECK(ListDevices().empty());
  WarmUp();
  const Resident::Pointer input = ResidentNoise();
  input->Upload();
  input->Download();
  CHECK_FALSE(input->IsOnDevice());
  CHECK(UpdatesRightly(*MeanOf(input, Backend::Auto)));
}

TEST_CASE("A driver that crashes or miscomputes is avoided, and the verdict is remembered", "[drivers]") {
  const auto [fault, symptom] = GENERATE(table<std::string, std::string>({
      {"crash-load", "DeviceFailed: while loading OpenCL, the driver crashed with signal 11"},
      {"crash-compiler", "DeviceFailed: the driver crashed with signal 11"},
      {"crash-filter", "DeviceFailed: while building separable_fused.cl, the driver crashed with signal 11"},
      {"abort-launch", "DeviceFailed: the driver crashed with signal 6"},
      {"wrong-results", "WrongResults: in the self-test"},
      {"lost-structs", "WrongResults: in the self-test"},
      {"wrong-filter", "WrongResults: the driver computed wrong results with separable_fused.cl"},
  }));
  CAPTURE(fault);
  Machine machine("gpu " + fault);
  machine.environment["VOXA_HELPER_TIMEOUT"] = "120";
  machine.Play("the device is avoided", symptom);
  CHECK(machine.Count("compile", false) == 0);

  machine.environment["FAULTS"] = "gpu";
  machine.Play("the device is avoided", symptom);
  CHECK(machine.Count("load", true) == 0);
}

TEST_CASE("A crash that does not repeat is not held against the driver", "[drivers]") {
  const std::string stage = GENERATE("load", "compiler", "filter");
  CAPTURE(stage);
  const Machine machine("crash-once-" + stage);
  machine.Play("the device works");
  CHECK(machine.Count("load", true) == 2);
}

TEST_CASE("A driver that hangs is avoided, and the next process tries it again", "[drivers]") {
  const std::string fault = GENERATE("hang-load", "hang-launch", "hang-filter");
  CAPTURE(fault);
  Machine machine("gpu " + fault);
  machine.environment["VOXA_HELPER_TIMEOUT"] = "3";
  machine.Play("the device is avoided", "DeviceFailed: the driver gave no answer within 3000 ms");
  CHECK(machine.Count("compile", false) == 0);

  machine.environment["FAULTS"] = "gpu";
  machine.environment["VOXA_HELPER_TIMEOUT"] = "120";
  machine.Play("the device works");
}

TEST_CASE("A process tries again after a timeout, but not at each of its filters", "[drivers]") {
  Machine().Play("a start times out and the next has time enough");

  Machine machine("hang-load");
  machine.environment["VOXA_HELPER_TIMEOUT"] = "2";
  machine.Play("many filters meet a hung driver");
  CHECK(machine.Count("load", true) == 3); // At the first, second and nineteenth.
}

TEST_CASE("A new version of a faulty driver gets a new trial", "[drivers]") {
  Machine machine("gpu crash-compiler");
  machine.Play("the device is avoided", "DeviceFailed: crashed");
  machine.environment["FAULTS"] = "new-version";
  machine.Play("the device works");
}

TEST_CASE("A busy device, or a build error, is reported and not remembered", "[drivers]") {
  const auto [fault, symptom] = GENERATE(
      table<std::string, std::string>({{"busy", "clCreateContext failed with CL_DEVICE_NOT_AVAILABLE"},
                                       {"reject-filter", "dislikes the kernel"}}));
  Machine machine("gpu " + fault);
  machine.Play("the device is avoided", "DeviceFailed: " + symptom);
  machine.environment["FAULTS"] = "gpu";
  machine.Play("the device works");
}

TEST_CASE("One helper serves all of a cold start, and a warm start runs none", "[drivers]") {
  const Machine machine;
  machine.Play("the device works");
  CHECK(machine.Count("load", true) == 1);
  CHECK(machine.Count("compile", true) == 4); // The self-test in float and double, and two filters.
  CHECK(machine.Count("compile", false) == 0);

  machine.Play("the device works");
  CHECK(machine.Count("load", true) == 0);
  CHECK(machine.Count("compile", false) == 0);
}

TEST_CASE("Where the helper cannot run, Voxa works in process and says so", "[drivers]") {
  Machine machine;
  machine.environment["VOXA_HELPER"] = GENERATE("/nonexistent/voxa-helper", "/bin/true");
  machine.Play("the device works", machine.environment["VOXA_HELPER"]);
  machine.environment["FAULTS"] = "gpu wrong-results";
  machine.Play("the device is avoided", "WrongResults: wrong results");
}

TEST_CASE("A damaged or unusable disk cache only costs a rebuild", "[drivers]") {
  Machine machine;
  machine.Play("the device works");
  SECTION("truncated files") {
    for (const fs::directory_entry& file :
         fs::directory_iterator(machine.folder.path / "cache" / "voxa-opencl")) {
      fs::resize_file(file, file.file_size() / 2);
    }
  }
  SECTION("a folder that cannot be written") {
    machine.environment["VOXA_CACHE_DIR"] = "/proc/voxa";
  }
  machine.Play("the device works");
  CHECK(machine.Count("compile", true) == 4);
}

TEST_CASE("With no OpenCL platform, everything but a forced device works", "[drivers]") {
  const Machine machine;
  fs::remove(machine.folder.path / "vendors" / "faulty.icd");
  machine.Play("there is no device");
  machine.Play("the device is avoided", "NoDevice: there is no OpenCL device");
}

} // namespace
} // namespace voxa::testing
