#pragma once

#include "Processor.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// The operation as this processor can run it: a window that it does not take whole becomes a pass an axis.
Operation Lower(const Operation& operation, const Processor& processor);

/// Runs a job's passes on one processor, slab by slab. It gives the processor short pieces of work, so that
/// no launch trips a display watchdog, progress is steady, and an abort is prompt.
class PassRunner {
public:
  /// `deviceSlowness` scales the cost table's figure for a device. The CPU has none.
  PassRunner(const Job& job, const Box& bounds, Processor& processor, std::optional<double> deviceSlowness);

  const Operation& GetOperation() const { return m_Operation; }

  void Run(const Volume& input, const Volume& output, const Box& slab);

  /// Reports progress, which lets the caller abort.
  void CheckIn() const;

private:
  void RunPass(const Pass& pass, Task task);
  double Seconds(const Estimate& estimate) const;

  const Job& m_Job;
  Box m_Bounds;
  Processor& m_Processor;
  std::optional<double> m_DeviceSlowness;
  Operation m_Operation;
  double m_TotalSeconds;
  double m_DoneSeconds = 0;
  double m_QueuedSeconds = 0;
};

} // namespace voxa::detail
