#include <benchmark/benchmark.h>
#include <itkMultiThreaderBase.h>
#include <itkVersion.h>
#include <voxa/MeanImageFilter.h>

#include "Timing.h"
#include "Workload.h"

namespace voxa::benchmarks {
namespace {

/// Runs before anything has started the device. Whether its program is in the disk cache is up to the caller.
void MeasureFirstCall(benchmark::State& state) {
  using Image = itk::Image<float, 3>;
  const itk::DataObject::Pointer input = MakeInput<float>(512);
  const auto filter = MeanImageFilter<Image, Image>::New();
  filter->SetInput(dynamic_cast<Image*>(input.GetPointer()));
  filter->SetBackend(Backend::OpenCL);
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(SecondsFor([&] { filter->Update(); }));
  }
  state.SetLabel(filter->GetLastRun().device);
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
  RegisterCase("mean_radius_1/float/512/first_call", 1, MeasureFirstCall);
  RegisterLimits();
  RegisterScaling();
#endif
  RegisterWindowFilters();
  RegisterRecursiveFilters();
  RegisterSimpleFilters();
  RegisterDenoisingFilters();
  RegisterMorphologyFilters();
  RegisterResamplingFilters();
  RegisterCorners();
  RegisterFlatFilters();
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
