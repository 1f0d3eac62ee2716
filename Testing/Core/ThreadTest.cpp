#include <atomic>
#include <future>

#include "Fixtures.h"

namespace voxa::testing {
namespace {

constexpr int kThreads = 6;

/// Runs `work(thread)` on several threads at once, and counts those that return true.
int CountSuccesses(const std::function<bool(int)>& work) {
  std::vector<std::future<bool>> results;
  results.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    results.push_back(std::async(std::launch::async, work, thread));
  }
  int successes = 0;
  for (std::future<bool>& result : results) {
    successes += result.get() ? 1 : 0;
  }
  return successes;
}

TEST_CASE("Filters run from many threads at once, while others warm up and empty the caches", "[threads]") {
  constexpr Extent kLarge = {80, 60, 30}; // Enough for the pools and for two threads a filter.
  std::vector<Image::Pointer> inputs;
  std::vector<Pixels> expected;
  for (int thread = 0; thread < kThreads; ++thread) {
    inputs.push_back(Noise(thread, kLarge));
    expected.push_back(StockResult(inputs.back(), 2));
  }
  const std::vector<Backend> backends = AcceleratedBackends();
  const ScopedVariable limit("VOXA_DEVICE_MEMORY", GENERATE("1G", "3M"));

  CHECK(CountSuccesses([&](int thread) {
          bool isRight = true;
          for (int round = 0; round < 6; ++round) {
            thread == 0 ? WarmUp() : thread == 1 ? ReleaseCachedMemory() : static_cast<void>(ListDevices());
            const Backend backend =
                round % 3 == 2 ? Backend::Auto : backends[(thread + round) % backends.size()];
            const Mean::Pointer first = MeanOf(inputs[thread], backend);
            first->ReleaseDataFlagOn();
            const Mean::Pointer second = MeanOf(first->GetOutput(), backend);
            second->Update();
            isRight = isRight && Holds(second->GetOutput(), expected[thread]);
          }
          return isRight;
        }) == kThreads);
}

TEST_CASE("Many threads read one device-only image at once", "[threads]") {
  const Image::Pointer input = Noise();
  const Pixels expected = StockResult(input);
  const ResidentMean::Pointer mean = ResidentMeanOf(input, AcceleratedBackends().front());
  mean->UpdateOnDevice();
  const Resident* result = mean->GetOutput();
  CHECK(CountSuccesses([&](int) {
          return std::equal(expected.begin(), expected.end(), result->GetBufferPointer());
        }) == kThreads);
}

} // namespace
} // namespace voxa::testing
