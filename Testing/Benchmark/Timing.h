#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <string>

namespace voxa::benchmarks {

inline double SecondsFor(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A case that times one run in each repetition. What it throws is reported as its error.
inline void RegisterCase(const std::string& name, int repetitions,
                         const std::function<void(benchmark::State&)>& measure) {
  const auto guarded = [=](benchmark::State& state) {
    try {
      measure(state);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->DisplayAggregatesOnly()
      ->Unit(benchmark::kMillisecond);
}

} // namespace voxa::benchmarks
