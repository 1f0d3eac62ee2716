// Drivers that fail while they load, compile or first run, and the helper that takes the blow.

#include "Fixtures.h"
#include "Machine.h"

namespace voxa::testing {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

TEST_CASE("the device is avoided", "[.scenario]") {
  const Image::Pointer input = Noise();
  CHECK_THAT(ErrorOf(*MeanOf(input, Backend::OpenCL)), Contains(Expected()));

  // Auto wants a GPU for a result that is to stay there.
  const ResidentMean::Pointer mean = ResidentMeanOf(input, Backend::Auto);
  mean->UpdateOnDevice();
  CHECK(mean->GetLastRun().backend == Backend::CPU);
  CHECK_THAT(mean->GetLastRun().reason, Contains(Expected()));
  CHECK(Holds(mean->GetOutput(), StockResult(input)));
}

TEST_CASE("the device works", "[.scenario]") {
  const Mean::Pointer mean = MeanOf(Noise(), Backend::OpenCL);
  for (const unsigned radius : {1, 0}) { // Two programs.
    mean->SetRadius(radius);
    CHECK(UpdatesRightly(*mean));
  }
  CHECK_THAT(mean->GetLastRun().reason, Catch::Matches("SetBackend asked for it" + Expected()));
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

TEST_CASE("A driver that crashes, hangs or miscomputes is avoided, and the verdict is remembered",
          "[drivers]") {
  const auto [fault, symptom] = GENERATE(table<std::string, std::string>({
      {"crash-load", "while loading OpenCL, the driver crashed with signal 11"},
      {"hang-load", "while loading OpenCL, the driver hung"},
      {"crash-compiler", "the driver crashed with signal 11"},
      {"crash-filter", "while building separable_fused.cl, the driver crashed with signal 11"},
      {"abort-launch", "the driver crashed with signal 6"},
      {"hang-launch", "the driver hung"},
      {"wrong-results", "the driver computed wrong results"},
  }));
  CAPTURE(fault);
  Machine machine("gpu " + fault);
  machine.environment["VOXA_HELPER_TIMEOUT"] = fault.rfind("hang", 0) == 0 ? "3" : "120";
  machine.Play("the device is avoided", symptom);
  CHECK(machine.Count("compile", false) == 0);

  machine.environment["FAULTS"] = "gpu";
  machine.Play("the device is avoided", symptom);
  CHECK(machine.Count("load", true) == 0);
}

TEST_CASE("A new version of a faulty driver gets a new trial", "[drivers]") {
  Machine machine("gpu crash-compiler");
  machine.Play("the device is avoided", "crashed");
  machine.environment["FAULTS"] = "new-version";
  machine.Play("the device works");
}

TEST_CASE("A busy device, or a build error, is reported and not remembered", "[drivers]") {
  const auto [fault, symptom] = GENERATE(
      table<std::string, std::string>({{"busy", "clCreateContext failed with CL_DEVICE_NOT_AVAILABLE"},
                                       {"reject-filter", "dislikes the kernel"}}));
  Machine machine("gpu " + fault);
  machine.Play("the device is avoided", symptom);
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
  machine.Play("the device works",
               "; the driver was used in process.*" + machine.environment["VOXA_HELPER"] + ".*");
  machine.environment["FAULTS"] = "gpu wrong-results";
  machine.Play("the device is avoided", "wrong results");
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
  machine.Play("the device is avoided", "there is no OpenCL device");
}

} // namespace
} // namespace voxa::testing
