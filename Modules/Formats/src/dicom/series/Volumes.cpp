#include "dicom/series/Volumes.h"

#include <cmath>
#include <set>

#include "voxa/detail/Error.h"

namespace voxa::detail::formats::dicom {
namespace {

[[noreturn]] void ThrowIncomplete(const std::string& sign) {
  throw Error("its slices make no whole volumes: " + sign + ", so some are missing");
}

void RequireEqualCounts(const std::vector<Level>& levels) {
  for (const Level& level : levels) {
    if (level.size() != levels[0].size()) {
      ThrowIncomplete("some positions have more of them than others");
    }
  }
}

/// Scanners number the echoes, phases or gradients of each position in no fixed order. If this level has the
/// contrasts of the first, it takes their order.
void MatchContrasts(const Level& first, Level& level) {
  std::multimap<decltype(first[0]->acquisition.Contrast()), const Frame*> waiting;
  for (const Frame* frame : level) {
    waiting.emplace(frame->acquisition.Contrast(), frame);
  }
  Level matched;
  for (const Frame* model : first) {
    const auto contrast = model->acquisition.Contrast();
    const auto found = waiting.lower_bound(contrast);
    if (found == waiting.end() || found->first != contrast) {
      return;
    }
    matched.push_back(found->second);
    waiting.erase(found);
  }
  level = matched;
}

/// Two positions may each lack another time point, and so have as many frames.
void RequireSameTimes(const Level& first, const Level& level) {
  const auto timesOf = [](const Level& frames) {
    std::set<double> times;
    for (const Frame* frame : frames) {
      times.insert(frame->acquisition.temporalPosition);
    }
    return times;
  };
  const std::set<double> wanted = timesOf(first);
  const std::set<double> found = timesOf(level);
  // Where they share none, the scanner has numbered its slices rather than its volumes.
  if (found != wanted &&
      std::any_of(found.begin(), found.end(), [&](double time) { return wanted.count(time) != 0; })) {
    ThrowIncomplete("their positions have different time points");
  }
}

void SortByAcquisition(std::vector<Level>& levels) {
  RequireEqualCounts(levels);
  for (Level& level : levels) {
    std::stable_sort(level.begin(), level.end(), [](const Frame* a, const Frame* b) {
      return a->acquisition.order < b->acquisition.order;
    });
    MatchContrasts(levels[0], level);
    RequireSameTimes(levels[0], level);
  }
}

void SortBySegment(std::vector<Level>& levels) {
  std::vector<double> segments = levels[0][0]->instance->segments;
  for (const Level& level : levels) {
    for (const Frame* frame : level) {
      segments.push_back(frame->segment);
    }
  }
  std::sort(segments.begin(), segments.end());
  segments.erase(std::unique(segments.begin(), segments.end()), segments.end());
  if (segments.size() * levels.size() > 20 * kMostFrames) {
    throw Error("its segments have more slices than the limit of " + std::to_string(20 * kMostFrames));
  }
  for (Level& level : levels) {
    Level sorted(segments.size());
    for (const Frame* frame : level) {
      const Frame*& place =
          sorted[std::lower_bound(segments.begin(), segments.end(), frame->segment) - segments.begin()];
      if (place != nullptr) {
        throw Error("Voxa does not read a segmentation with several frames for one segment and position");
      }
      place = frame;
    }
    level = sorted;
  }
}

} // namespace

std::size_t DropCopies(std::vector<Level>& levels) {
  std::set<const Instance*> copies;
  for (Level& level : levels) {
    // Some anonymisers give every file one UID, so the times must agree as well.
    std::set<std::tuple<std::string, std::int64_t, std::vector<double>>> seen;
    Level kept;
    for (const Frame* frame : level) {
      const std::string& uid = frame->instance->uid;
      if (uid.empty() || seen.emplace(uid, frame->index, frame->acquisition.order).second) {
        kept.push_back(frame);
      } else {
        copies.insert(frame->instance.get());
      }
    }
    level = kept;
  }
  return copies.size();
}

void SortIntoVolumes(std::vector<Level>& levels) {
  const Frame& first = *levels[0][0];
  if (first.instance->isSegmentation && first.segment != 0) {
    SortBySegment(levels);
  } else {
    SortByAcquisition(levels);
  }
}

Axis VolumeAxis(const Level& level) {
  Axis axis{static_cast<std::int64_t>(level.size()), false, "list"};
  if (std::count(level.begin(), level.end(), nullptr) != 0 || level[0]->instance->isSegmentation) {
    return axis;
  }
  const Acquisition& first = level[0]->acquisition;
  const double step =
      (level.back()->acquisition.seconds - first.seconds) / static_cast<double>(axis.size - 1);
  bool isEvenInTime = step > 1e-6 && std::isfinite(step);
  for (std::size_t volume = 0; volume < level.size() && isEvenInTime; ++volume) {
    const Acquisition& own = level[volume]->acquisition;
    isEvenInTime = own.Contrast() == first.Contrast() &&
                   std::abs(own.seconds - first.seconds - static_cast<double>(volume) * step) < 0.05 * step;
  }
  if (isEvenInTime) {
    // The scanner's clock ticks more coarsely than its sequence runs.
    const bool isRepetition = std::abs(first.repetitionSeconds - step) < 0.01 * step;
    axis.kind = "time";
    axis.step = isRepetition ? first.repetitionSeconds : std::round(step * 1e6) / 1e6;
    axis.unit = "s";
  }
  return axis;
}

std::optional<std::vector<DiffusionGradient>> GradientsOf(const Level& level) {
  std::vector<DiffusionGradient> gradients;
  bool hasDirection = false;
  for (const Frame* frame : level) {
    if (frame == nullptr || !frame->acquisition.diffusion) {
      return std::nullopt;
    }
    gradients.push_back(*frame->acquisition.diffusion);
    hasDirection |= gradients.back().direction != Triple();
  }
  return hasDirection ? std::optional(gradients) : std::nullopt;
}

} // namespace voxa::detail::formats::dicom
