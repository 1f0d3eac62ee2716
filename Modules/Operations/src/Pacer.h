#pragma once

#include <optional>

#include "Processor.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// Gives a processor short pieces of work, so that no launch trips a display watchdog, progress is steady,
/// and an abort is prompt.
class Pacer {
public:
  /// `work` is all that it will be given. `deviceSlowness` scales the cost table's figure for a device.
  Pacer(const Job& job, const Estimate& work, Processor& processor, std::optional<double> deviceSlowness);

  void Run(const Engine& engine, Task task);

  /// Reports progress, which lets the caller abort.
  void CheckIn() const;

private:
  double Seconds(const Estimate& estimate) const;

  const Job& m_Job;
  Processor& m_Processor;
  std::optional<double> m_DeviceSlowness;
  double m_TotalSeconds;
  double m_DoneSeconds = 0;
  double m_QueuedSeconds = 0;
};

} // namespace voxa::detail
