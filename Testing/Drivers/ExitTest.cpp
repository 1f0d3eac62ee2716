// The end of a process, or of a plug-in, with images still alive.

#include <iostream>

#include "Fixtures.h"
#include "Machine.h"

namespace voxa::testing {
namespace {

/// Made before Voxa starts, so destroyed after the driver has cleaned up.
struct Straggler {
  Straggler() = default;
  Straggler(const Straggler&) = delete;
  Straggler& operator=(const Straggler&) = delete;
  ~Straggler() { // NOLINT(bugprone-exception-escape)
    if (mean) {
      SetDefaultBackend(Backend::OpenCL);
      mean->Update();
      std::cout << "at exit: " << mean->GetLastRun().backend << ' ' << Holds(mean->GetOutput(), expected)
                << '\n';
    }
  }

  ResidentMean::Pointer resident;
  Mean::Pointer mean;
  Pixels expected;
};

TEST_CASE("images outlive main", "[.scenario]") {
  const Resident::Pointer input = ResidentNoise();
  static Straggler straggler;
  straggler.expected = StockResult(input);
  straggler.mean = MeanOf(input, Backend::Auto);
  input->Upload();
  straggler.resident = ResidentMeanOf(input, Backend::OpenCL);
  straggler.resident->UpdateOnDevice();
  CHECK(straggler.resident->GetOutput()->IsOnDevice());
  SetCacheLimit(0); // Their buffers will be freed, not kept.
}

TEST_CASE("Exit is clean with live images, and a static destructor may run a filter", "[drivers]") {
  CHECK_THAT(Machine().Play("images outlive main"), Catch::Contains("at exit: CPU 1"));
}

TEST_CASE("A plug-in that used Voxa can be unloaded and loaded again", "[drivers]") {
  CHECK(Machine().Run("'" + BuiltFile("bin/plugin_host").string() + "' '" +
                      BuiltFile(VOXA_TEST_PLUGIN).string() + "'") == "7\n7\n");
}

} // namespace
} // namespace voxa::testing
