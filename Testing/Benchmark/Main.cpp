#include <benchmark/benchmark.h>
#include <itkMultiThreaderBase.h>
#include <itkVersion.h>
#include <voxa/MeanImageFilter.h>
#include <voxa/detail/HostMemory.h>

#include <cstring>

#include "Timing.h"
#include "Workload.h"

namespace voxa::benchmarks {
namespace {

/// Runs before anything has started the device. Whether the verdicts are in the disk cache is up to the
/// caller.
void MeasureStart(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(SecondsFor([] { WarmUp(); }));
  }
}

/// Runs next. Only the first of these in a process pays for everything.
void MeasureFirstCall(benchmark::State& state, int edge) {
  using Image = itk::Image<float, 3>;
  const auto filter = MeanImageFilter<Image, Image>::New();
  filter->SetInput(ImageOf<float, 3>({3, edge}, Noise, false));
  filter->SetBackend(Backend::OpenCL);
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(SecondsFor([&] { filter->Update(); }));
  }
  state.SetLabel(filter->GetLastRun().device);
}

/// The floor for the CPU back end: each thread copies its share of a float volume.
void MeasureMemcpy(benchmark::State& state, const Size& size) {
  const detail::Box box{{}, size.Extent()};
  const detail::Volume from = detail::AllocateHostVolume({detail::PixelType::Float32}, box);
  const detail::Volume to = detail::AllocateHostVolume(from.format, box);
  Fill(from, Noise);
  const auto copy = [&] {
    InShares(static_cast<std::int64_t>(from.Bytes()), [&](std::int64_t begin, std::int64_t end) {
      std::memcpy(to.host + begin, from.host + begin, end - begin);
    });
  };
  copy();
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(MedianSeconds(kRunsForCase, [&] { return SecondsFor(copy); }));
  }
}

} // namespace
} // namespace voxa::benchmarks

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  using namespace voxa::benchmarks;
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("itk_version", itk::Version::GetITKVersion());
  benchmark::AddCustomContext("threads",
                              std::to_string(itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads()));
#if VOXA_WITH_OPENCL
  RegisterCase("limit/float/0/start", 1, MeasureStart);
  for (const int edge : {128, 512}) {
    RegisterCase("mean_radius_1/float/" + std::to_string(edge) + "/first_call", 1,
                 [=](benchmark::State& state) { MeasureFirstCall(state, edge); });
  }
  RegisterLimits();
  RegisterScaling();
#endif
  for (const Size& size : Sizes()) {
    RegisterCase(size.Key("limit", "float") + "memcpy", 1,
                 [=](benchmark::State& state) { MeasureMemcpy(state, size); });
  }
  RegisterWindowFilters();
  RegisterRecursiveFilters();
  RegisterSimpleFilters();
  RegisterDenoisingFilters();
  RegisterMorphologyFilters();
  RegisterResamplingFilters();
  RegisterCorners();
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
