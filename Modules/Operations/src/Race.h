#pragma once

#include <array>
#include <optional>
#include <vector>

#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// The times that one job took on the CPU and on the device. No table can call a close race between the two
/// on every machine, so a job that keeps coming back is timed on both.
class Race {
public:
  /// A back end's time is the least of this many of its latest runs.
  static constexpr std::size_t kRuns = 3;

  struct Advice {
    double saving = 0; ///< The seconds that the device would save. It should run the job if this is above 0.
    bool isTrial = false; ///< The back end that it points to is not known to be the faster.
  };

  void Record(bool onDevice, double seconds);
  Advice Advise(const Estimate& estimate) const;

private:
  std::array<std::vector<double>, 2> m_Seconds; ///< The CPU's, and the device's.
};

/// Names a job's race among those of the process.
class RaceKey {
public:
  /// Nothing unless Auto has a started GPU to choose, and the job goes from host to host by itself. The time
  /// of any other says little about its next run.
  static std::optional<RaceKey> Of(const Job& job, const MirroredVolume& input);

  void Record(bool onDevice, double seconds) const;
  Race::Advice Advise(const Estimate& estimate) const;

private:
  std::vector<double> m_Facts;
};

} // namespace voxa::detail
