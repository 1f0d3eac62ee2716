// Races filters against stock ITK, on the CPU and at many sizes. It prints stock's time over Voxa's, as a
// table.
//
//   voxa_races [REGEX [EDGE...]]

#include <voxa/Backend.h>

#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <regex>

#include "Race.h"
#include "Timing.h"

namespace voxa::benchmarks {
namespace {

/// The median of the turns that they take, since a shared host's speed drifts.
double StockOverVoxa(const Race& race, const Size& size) {
  std::array<std::vector<double>, 2> samples;
  const auto time = [&](bool isVoxas) {
    const itk::ProcessObject::Pointer filter = race.make(isVoxas, size);
    const double seconds = SecondsFor([&] { filter->Update(); });
    samples.at(isVoxas ? 1 : 0) = race.sample(*filter);
    return seconds;
  };
  time(true);
  std::vector<double> ratios;
  for (double total = 0; ratios.size() < 201 && total < kSecondsForCase;) {
    total += SecondsFor([&] { ratios.push_back(time(false) / time(true)); });
  }
  // Near-ties of eigenvalues may change a few pixels of a vesselness.
  const double largest = std::abs(*std::max_element(samples[0].begin(), samples[0].end()));
  const std::size_t wrong = std::inner_product(
      samples[0].begin(), samples[0].end(), samples[1].begin(), std::size_t{0}, std::plus(),
      [&](double a, double b) { return a == b || std::abs(a - b) <= 1e-4 * largest ? 0 : 1; });
  if (wrong > samples[0].size() / 500) {
    throw std::runtime_error("the result of " + race.name + " differs from stock ITK's");
  }
  return Median(ratios);
}

std::vector<Race> AllRaces() {
  std::vector<Race> races = IntensityRaces();
  const std::vector<Race> ofLabels = LabelRaces();
  races.insert(races.end(), ofLabels.begin(), ofLabels.end());
  return races;
}

} // namespace
} // namespace voxa::benchmarks

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  using namespace voxa::benchmarks;
  voxa::SetDefaultBackend(voxa::Backend::CPU);
  std::vector<std::int64_t> edges = {8, 32, 64, 128, 256, 512};
  if (argc > 2) {
    edges.resize(argc - 2);
    std::transform(argv + 2, argv + argc, edges.begin(), [](const char* text) { return std::stoi(text); });
  }
  const std::regex wanted(argc > 1 ? argv[1] : "");
  std::map<std::string, std::string> rows;
  std::string heading = "| Filter | Pixels |";
  std::string rule = "| --- | --- |";
  for (const std::int64_t edge : edges) {
    heading += " " + std::to_string(edge) + " |";
    rule += " --: |";
    for (const Race& race : AllRaces()) {
      if (std::regex_search(race.name, wanted)) {
        std::ostringstream cell;
        if (edge <= race.largestEdge) {
          cell << std::fixed << std::setprecision(2) << StockOverVoxa(race, {3, edge});
        }
        rows[race.name] += " " + cell.str() + " |";
      }
    }
  }
  std::cout << heading << '\n' << rule << '\n';
  for (const auto& [name, cells] : rows) {
    std::cout << "| " << name << " |" << cells << '\n';
  }
}
