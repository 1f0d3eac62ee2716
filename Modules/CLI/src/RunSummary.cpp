#include "RunSummary.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "Messages.h"

namespace voxa::detail::cli {

std::string DescribeWork(const FilterRequest& request, const Chain::Result& result) {
  std::vector<std::string> steps;
  steps.reserve(request.calls.size());
  for (const Call& call : request.calls) {
    steps.push_back(call.step->name);
  }
  std::vector<std::string> places;
  double seconds = 0;
  for (const RunReport& run : result.runs) {
    std::ostringstream place;
    place << run.backend << " (" << run.device << ")";
    if (std::find(places.begin(), places.end(), place.str()) == places.end()) {
      places.push_back(place.str());
    }
    seconds += run.seconds;
  }
  std::ostringstream text;
  text << Join(steps, ", ") << " on " << Join(places, " and ") << " in " << std::fixed << std::setprecision(3)
       << seconds << " s";
  return steps.empty() ? (request.output.empty() && !request.replacesInputs ? "drawn" : "converted")
                       : text.str();
}

void WarnOfRuns(const Target& target, const FilterRequest& request, const Outcome& result) {
  const std::filesystem::path& named = target.output.empty() ? target.input : target.output;
  for (const std::string& warning : result.warnings) {
    Warn(named, warning);
  }
  if (result.misfits != 0) {
    Warn(named, "cast " + DescribeMisfits(result.misfits, request.isItkExact));
  }
  // A machine without a device needs no warning.
  const auto fell = std::find_if(result.runs.begin(), result.runs.end(), [](const RunReport& run) {
    return run.cause == Cause::DeviceUnfit || run.cause == Cause::DeviceFailed ||
           run.cause == Cause::WrongResults;
  });
  if (fell != result.runs.end()) {
    Warn(target.input, fell->reason + "; try voxa doctor");
  }
}

} // namespace voxa::detail::cli
