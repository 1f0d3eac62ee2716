#include "Workload.h"

#include <benchmark/benchmark.h>

#include <voxa/detail/ApplicationThreads.h>

#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

#include "Timing.h"

namespace voxa::benchmarks {
namespace {

constexpr double kLargestInput = 3000;
constexpr int kOddSlices = 301;

/// Calls `visit(begin, end)` for shares of `count` values, on all threads.
void InShares(std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& visit) {
  constexpr std::int64_t kShare = 1 << 20;
  detail::ParallelFor(
      detail::ApplicationThreads(), detail::DivideUp(count, kShare),
      [&](std::int64_t share, int) { visit(share * kShare, std::min((share + 1) * kShare, count)); });
}

/// The input and the expected result for the workload and size in hand. They are too large to keep for all.
struct Fixture {
  std::string key;
  itk::DataObject::Pointer input;
  Subject reference;
  std::optional<detail::Volume>
      expected; ///< Kept, since a modified input would make the reference run again.
};

Fixture& FixtureFor(const Workload& workload, int edge, const std::string& key) {
  static Fixture& fixture = *new Fixture;
  if (fixture.key != key) {
    fixture = {};
    fixture = {key, workload.makeInput(edge == kOddSlices ? kEdges.back() : edge), {}, {}};
    if (edge == kOddSlices) {
      auto& image = dynamic_cast<itk::ImageBase<3>&>(*fixture.input);
      itk::Size<3> size = image.GetBufferedRegion().GetSize();
      size[2] = kOddSlices;
      image.SetRegions(size);
    }
  }
  return fixture;
}

/// Integer results that need not be exact may differ by 1.
bool Agree(const detail::Volume& expected, const detail::Volume& actual, double weightSum) {
  std::atomic<bool> agree = expected.box == actual.box;
  detail::VisitPixelType(expected.format.type, [&](auto zero) {
    using Value = decltype(zero);
    const double allowed =
        std::is_integral_v<Value> ? std::min(weightSum, 1.0) : 1e-5 * kLargestInput * weightSum;
    const auto* first = reinterpret_cast<const Value*>(expected.host);
    const auto* other = reinterpret_cast<const Value*>(actual.host);
    InShares(expected.box.Pixels() * expected.format.components, [&](std::int64_t begin, std::int64_t end) {
      if (agree && !std::equal(first + begin, first + end, other + begin,
                               [=](double a, double b) { return std::abs(a - b) <= allowed; })) {
        agree = false;
      }
    });
  });
  return agree;
}

double RmsError(const detail::Volume& expected, const detail::Volume& actual) {
  return detail::VisitPixelType(expected.format.type, [&](auto zero) {
    const auto* first = reinterpret_cast<const decltype(zero)*>(expected.host);
    const double sum = std::inner_product(first, first + expected.box.Pixels() * expected.format.components,
                                          reinterpret_cast<const decltype(zero)*>(actual.host), 0.0,
                                          std::plus(), [](double a, double b) { return (a - b) * (a - b); });
    return std::sqrt(sum / static_cast<double>(expected.box.Pixels()));
  });
}

/// Checks against stock's result if that case has just run. Stock takes up to a minute on the largest cube,
/// so there, without it, OpenCL is checked against the CPU back end.
void Check(const Workload& workload, Fixture& fixture, int edge, Way way, const Subject& subject) {
  const detail::Volume actual = subject.result().buffered;
  if (!fixture.expected) {
    const bool trustsCpu = edge > 256 && (way == Way::Resident || way == Way::HostToHost);
    fixture.reference = workload.makeSubject(trustsCpu ? Way::Cpu : Way::Stock, fixture.input);
    fixture.expected = fixture.reference.result().buffered;
  }
  if (workload.tolerance.rms > 0 && fixture.expected->box == actual.box) {
    if (const double error = RmsError(*fixture.expected, actual); !(error <= workload.tolerance.rms)) {
      throw std::runtime_error("the result's RMS error is " + std::to_string(error));
    }
  } else if (!Agree(*fixture.expected, actual, workload.tolerance.weightSum)) {
    throw std::runtime_error(fixture.reference.report ? "the result differs from the CPU back end's"
                                                      : "the result differs from stock ITK's");
  }
}

void Measure(benchmark::State& state, const Workload& workload, int edge, Way way, const std::string& key) {
  Fixture& fixture = FixtureFor(workload, edge, key);
  Subject subject;
  const auto run = [&] {
    if (way != Way::Resident || !subject.update) {
      subject = {};
      subject = workload.makeSubject(way, fixture.input);
    }
    return SecondsFor(subject.update);
  };
  if (way != Way::Stock) {
    run();
  }
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(MedianSeconds(edge < 128 ? 51 : way == Way::Stock ? 3 : 15, run));
  }
  if (way == Way::Stock) {
    fixture.reference = subject;
    fixture.expected = subject.result().buffered;
  } else {
    state.SetLabel(subject.report().device);
    Check(workload, fixture, edge, way, subject);
  }
}

} // namespace

void FillWithNoise(const detail::Volume& volume) {
  detail::VisitPixelType(volume.format.type, [&](auto zero) {
    auto* pixels = reinterpret_cast<decltype(zero)*>(volume.host);
    InShares(volume.box.Pixels(), [&](std::int64_t begin, std::int64_t end) {
      std::uint64_t state = begin * begin + 1;
      std::generate(pixels + begin, pixels + end, [&] {
        state = state * 6364136223846793005 + 1442695040888963407;
        return static_cast<decltype(zero)>(static_cast<double>(state >> 40) * 0x1p-24 * kLargestInput);
      });
    });
  });
}

void Register(const Workload& workload) {
  // Auto comes after OpenCL, and so finds its programs built.
  const std::vector<std::pair<Way, std::string>> ways = {{Way::Stock, "stock"},
                                                         {Way::Cpu, "cpu"},
                                                         {Way::HostToHost, "host_to_host"},
                                                         {Way::Auto, "auto"},
                                                         {Way::Resident, "resident"}};
  std::vector<int> edges(kEdges.begin(), kEdges.end());
  edges.push_back(kOddSlices);
  for (const int edge : edges) {
    const std::string key =
        workload.name + "/" + Traits(workload.type).name + "/" + std::to_string(edge) + "/";
    for (const auto& [way, name] : ways) {
      RegisterCase(key + name, 1,
                   [=, way = way](benchmark::State& state) { Measure(state, workload, edge, way, key); });
    }
  }
}

} // namespace voxa::benchmarks
