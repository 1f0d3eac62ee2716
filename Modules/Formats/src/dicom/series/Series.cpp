#include "dicom/series/Series.h"

#include <cmath>

#include "Errors.h"

namespace voxa::detail::formats::dicom {
namespace {

using Series = std::vector<Frame>;

constexpr std::size_t kMostSeriesWithOneUid = 1000;

/// Within a series UID. A scout view or a screen capture often shares that with the slices.
bool CanStack(const Frame& a, const Frame& b) {
  const Instance& first = *a.instance;
  const Instance& second = *b.instance;
  const auto isAlike = [&](int axis) {
    return std::abs(a.plane.spacing[axis] - b.plane.spacing[axis]) <= 1e-3 * a.plane.spacing[axis];
  };
  const bool areOneImage = first.uid == second.uid ||
                           (!first.concatenation.empty() && first.concatenation == second.concatenation);
  return a.plane.columns == b.plane.columns && a.plane.rows == b.plane.rows && isAlike(0) && isAlike(1) &&
         Length(Difference(a.plane.across, b.plane.across)) < 2e-3 &&
         Length(Difference(a.plane.down, b.plane.down)) < 2e-3 &&
         a.plane.position.has_value() == b.plane.position.has_value() &&
         first.Components() == second.Components() && first.isSegmentation == second.isSegmentation &&
         (areOneImage || (!first.standsAlone && !second.standsAlone));
}

/// Nobody can tell which stack a file that cannot be read belongs to, so it joins all that have its UID.
void AddUnreadable(const Frame& frame, std::vector<Series>& stacks) {
  if (stacks.empty()) {
    stacks.emplace_back();
  }
  for (Series& series : stacks) {
    series.push_back(frame);
  }
}

std::vector<Series> SortIntoSeries(std::vector<Frame> frames) {
  std::stable_partition(frames.begin(), frames.end(),
                        [](const Frame& frame) { return frame.instance->problem.empty(); });
  std::map<std::string, std::vector<Series>> byUid;
  for (Frame& frame : frames) {
    std::vector<Series>& stacks = byUid[frame.instance->seriesUid];
    if (!frame.instance->problem.empty()) {
      AddUnreadable(frame, stacks);
      continue;
    }
    const auto found = std::find_if(stacks.begin(), stacks.end(),
                                    [&](const Series& series) { return CanStack(series[0], frame); });
    (found == stacks.end() ? stacks.emplace_back() : *found).push_back(std::move(frame));
    if (stacks.size() > kMostSeriesWithOneUid) {
      throw Error("one of its series has more sizes or orientations than the limit of " +
                  std::to_string(kMostSeriesWithOneUid));
    }
  }
  std::vector<Series> all;
  for (auto& [uid, stacks] : byUid) {
    std::move(stacks.begin(), stacks.end(), std::back_inserter(all));
  }
  std::stable_sort(all.begin(), all.end(), [](const Series& a, const Series& b) {
    return a[0].instance->seriesNumber < b[0].instance->seriesNumber;
  });
  return all;
}

std::string Describe(const Series& series) {
  std::size_t files = 1;
  for (std::size_t index = 1; index < series.size(); ++index) {
    files += series[index].instance != series[index - 1].instance ? 1 : 0;
  }
  const Instance& first = *series[0].instance;
  return first.title + ", " + std::to_string(files) + (files == 1 ? " file" : " files") +
         (files == series.size() ? "" : " with " + std::to_string(series.size()) + " frames") +
         (series.back().instance->problem.empty() ? "" : ", unreadable") + ", UID " + first.seriesUid;
}

} // namespace

std::vector<Frame> ChooseSeries(std::vector<Frame> frames, const ReadOptions& options) {
  const std::string& choice = options.series;
  std::vector<Series> all = SortIntoSeries(std::move(frames));
  std::vector<std::string> list;
  std::vector<Series*> matches;
  for (Series& series : all) {
    const std::string place = std::to_string(list.size() + 1);
    if (choice.empty() || choice == place || choice == series[0].instance->seriesUid) {
      matches.push_back(&series);
    }
    list.push_back(place + ": " + Describe(series));
  }
  if (matches.size() != 1) {
    throw Error((matches.empty() ? "it has no series " + choice
                                 : "it holds " + std::to_string(all.size()) + " DICOM series") +
                "; choose one with " + options.seriesOption + " (" + Join(list, "; ") + ")");
  }
  for (const Frame& frame : *matches[0]) {
    if (!frame.instance->problem.empty()) {
      InFile(*frame.instance, [&] { throw Error(frame.instance->problem); });
    }
  }
  return std::move(*matches[0]);
}

} // namespace voxa::detail::formats::dicom
