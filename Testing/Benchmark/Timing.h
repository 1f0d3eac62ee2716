#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace voxa::benchmarks {

inline double SecondsFor(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline constexpr std::size_t kRunsForCase = 15;
inline constexpr double kSecondsForCase = 0.2;

inline double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// The median of what `run` returns. It is called `most` times, or until that has taken `seconds`.
inline double MedianSeconds(std::size_t most, const std::function<double()>& run,
                            double seconds = kSecondsForCase) {
  std::vector<double> times;
  double total = 0;
  while (times.size() < most && total < seconds) {
    times.push_back(run());
    total += times.back();
  }
  return Median(times);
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
