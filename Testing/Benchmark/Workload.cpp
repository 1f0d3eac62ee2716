#include "Workload.h"

#include <benchmark/benchmark.h>

#include <cmath>
#include <map>

#include "Timing.h"

namespace voxa::benchmarks {
namespace {

constexpr double kLargestInput = 3000;

/// The input and stock's result for the workload and size in hand. They are too large to keep for all.
struct Fixture {
  std::string key;
  itk::DataObject::Pointer input;
  Subject stock;
  Subject subject;
  std::string warmFor;
};

Fixture& FixtureFor(const Workload& workload, int edge, const std::string& key) {
  static Fixture& fixture = *new Fixture;
  if (fixture.key != key) {
    fixture = {};
    fixture = {key, workload.makeInput(edge), {}, {}, {}};
  }
  return fixture;
}

/// Integer results that need not be exact may differ by 1.
bool Agree(const detail::Volume& expected, const detail::Volume& actual, double weightSum) {
  return detail::VisitPixelType(expected.format.type, [&](auto zero) {
    using Value = decltype(zero);
    const double allowed =
        std::is_integral_v<Value> ? std::min(weightSum, 1.0) : 1e-5 * kLargestInput * weightSum;
    const auto* first = reinterpret_cast<const Value*>(expected.host);
    const auto* other = reinterpret_cast<const Value*>(actual.host);
    return std::equal(first, first + expected.Bytes() / sizeof(Value), other,
                      other + actual.Bytes() / sizeof(Value),
                      [=](double a, double b) { return std::abs(a - b) <= allowed; });
  });
}

void Measure(benchmark::State& state, const Workload& workload, int edge, Way way, const std::string& key) {
  Fixture& fixture = FixtureFor(workload, edge, key);
  Subject& subject = way == Way::Stock ? fixture.stock : fixture.subject;
  const std::string name = std::to_string(static_cast<int>(way));

  if (way != Way::Stock && std::exchange(fixture.warmFor, name) != name) {
    if (!fixture.stock.update) {
      fixture.stock = workload.makeSubject(Way::Stock, fixture.input);
    }
    const detail::Volume expected = fixture.stock.result().buffered;
    subject = workload.makeSubject(way, fixture.input);
    subject.update();
    if (!Agree(expected, subject.result().buffered, workload.weightSum)) {
      state.SkipWithError("the result differs from stock ITK's");
      return;
    }
  }
  for ([[maybe_unused]] const auto iteration : state) {
    if (way != Way::Resident) {
      subject = {};
      subject = workload.makeSubject(way, fixture.input);
    }
    state.SetIterationTime(SecondsFor(subject.update));
  }
  state.SetLabel(subject.report ? subject.report().device : "");
}

} // namespace

void FillWithNoise(const detail::Volume& volume) {
  detail::VisitPixelType(volume.format.type, [&](auto zero) {
    std::uint64_t state = 1;
    std::generate_n(reinterpret_cast<decltype(zero)*>(volume.host), volume.box.Pixels(), [&] {
      state = state * 6364136223846793005 + 1442695040888963407;
      return static_cast<decltype(zero)>(static_cast<double>(state >> 40) * 0x1p-24 * kLargestInput);
    });
  });
}

void Register(const Workload& workload) {
  const std::map<Way, std::string> ways = {{Way::Stock, "stock"},
                                           {Way::Cpu, "cpu"},
                                           {Way::Auto, "auto"},
                                           {Way::HostToHost, "host_to_host"},
                                           {Way::Resident, "resident"}};
  for (const int edge : kEdges) {
    const std::string key =
        workload.name + "/" + Traits(workload.type).name + "/" + std::to_string(edge) + "/";
    for (const auto& [way, name] : ways) {
      const int repetitions = edge < 256 ? 51 : way != Way::Stock ? 15 : edge < 512 ? 3 : 1;
      RegisterCase(key + name, repetitions,
                   [=, way = way](benchmark::State& state) { Measure(state, workload, edge, way, key); });
    }
  }
}

} // namespace voxa::benchmarks
