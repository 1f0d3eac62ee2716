#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include "Filters/Pairing.h"
#include "Frontend/Statistics.h"
#include "Messages.h"
#include "filtering/Headers.h"
#include "tables/Csv.h"
#include "tables/Inputs.h"

namespace voxa::detail::cli {
namespace {

using Figures = std::vector<std::pair<std::string, double>>;

Statistics MeasureFile(const std::string& path, const StatsRequest& request) {
  const Image image = ReadInput(path, request.reading);
  const Image mask = request.mask.empty() ? Image() : ReadCompanion(request.mask, path, request.reading);
  return InContext("cannot measure " + path, [&] {
    const Chain::Options options = OptionsOf(request);
    PairedImage paired;
    if (!request.mask.empty()) {
      paired = PairedOf(mask, image.unit);
      RequireSameGrid("the mask", paired.grid, GridOf(image));
      RequireSameVolumes("the mask", paired, ContentsOf(image));
    }
    return MeasureSeries(ToSeries(ViewOf(image), options.threads), paired.volumes, request.percentiles,
                         options)
        .first;
  });
}

Figures FiguresOf(const Statistics& found, const std::vector<double>& percentiles) {
  Figures figures = {{"count", static_cast<double>(found.count)},
                     {"nanCount", static_cast<double>(found.nanCount)},
                     {"min", found.least},
                     {"max", found.greatest},
                     {"mean", found.mean},
                     {"std", found.deviation},
                     {"sum", found.sum}};
  for (std::size_t place = 0; place < percentiles.size(); ++place) {
    figures.emplace_back("p" + FormatNumber(percentiles[place]),
                         place < found.percentiles.size() ? found.percentiles[place] : NAN);
  }
  return figures;
}

void PrintJson(const std::string& path, const Statistics& found) {
  using Json = nlohmann::ordered_json;
  Json object = {{"file", path}};
  for (const auto& [name, value] : FiguresOf(found, {})) {
    object[name] = value;
  }
  object.update({{"count", found.count}, {"nanCount", found.nanCount}, {"percentiles", found.percentiles}});
  std::cout << object.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) << '\n';
}

void Print(const std::string& path, const Statistics& found, const StatsRequest& request) {
  if (request.style == StatsRequest::Style::Json) {
    return PrintJson(path, found);
  }
  const bool isCsv = request.style == StatsRequest::Style::Csv;
  std::cout << (isCsv ? CsvText(path) : Escaped(path));
  for (const auto& [name, value] : FiguresOf(found, request.percentiles)) {
    if (isCsv) {
      std::cout << ',' << FormatNumber(value);
    } else {
      std::cout << "\n  " << std::left << std::setw(11) << (name == "nanCount" ? "NaN" : name) << ' '
                << FormatNumber(value);
    }
  }
  std::cout << '\n';
}

} // namespace

int Run(const StatsRequest& request) {
  if (!request.labels.empty()) {
    return PrintLabelStatistics(request);
  }
  if (request.style == StatsRequest::Style::Csv) {
    std::cout << "file";
    for (const auto& [name, value] : FiguresOf({}, request.percentiles)) {
      std::cout << ',' << name;
    }
    std::cout << '\n';
  }
  return ForEachInput(request.inputs,
                      [&](const std::string& input) { Print(input, MeasureFile(input, request), request); });
}

} // namespace voxa::detail::cli
