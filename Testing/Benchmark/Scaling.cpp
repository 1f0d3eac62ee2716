// How the mean's time and memory grow with the volume, and what a cap on device memory costs.

#include <voxa/MeanImageFilter.h>

#include <cstdlib>
#include <fstream>

#include "Timing.h"
#include "Workload.h"

namespace voxa::benchmarks {
namespace {

using Image = itk::Image<float, 3>;

/// A field of Linux's /proc/self/status, in MiB.
double ProcessMemory(const std::string& field) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) {
      status >> kibibytes;
    }
  }
  return kibibytes / 1024;
}

/// Times a filter's repeated updates, host to host.
void Measure(benchmark::State& state, unsigned slices, const char* cap) {
  ReleaseCachedMemory();
  std::ofstream("/proc/self/clear_refs") << 5; // Resets the peak.
  const double before = ProcessMemory("VmRSS:");
  const auto input = Image::New();
  input->SetRegions(Image::SizeType{{512, 512, slices}});
  detail::ProvideBuffer(*input);
  Fill(detail::MakePort(*input).buffered, Noise);

  const auto filter = MeanImageFilter<Image, Image>::New();
  filter->SetInput(input);
  filter->SetRadius(2);
  filter->SetBackend(Backend::OpenCL);
  setenv("VOXA_DEVICE_MEMORY", cap, 1);
  const auto run = [&] {
    filter->Modified();
    return SecondsFor([&] { filter->Update(); });
  };
  run();
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(MedianSeconds(kRunsForCase, run, 1));
  }
  unsetenv("VOXA_DEVICE_MEMORY");
  state.counters["peak_MiB"] = ProcessMemory("VmHWM:") - before;
}

} // namespace

void RegisterScaling() {
  RegisterCase("scaling/float/512/usual", 1, [](benchmark::State& state) { Measure(state, 512, ""); });
  RegisterCase("scaling/float/512/capped_at_an_eighth", 1,
               [](benchmark::State& state) { Measure(state, 512, "64M"); });
  RegisterCase("scaling/float/512/ten_times_the_pixels", 1,
               [](benchmark::State& state) { Measure(state, 5120, ""); });
}

} // namespace voxa::benchmarks
