#pragma once

#include <memory>
#include <vector>

#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// Runs a job's loop round by round, with whole volumes that stay on the device. If the device fails, the CPU
/// repeats the rounds since the host last had the image, and goes on from there.
///
/// The job's box is the whole image to the loop. `output` may be the input's buffer, and a device copy that
/// it comes with is reused or dropped.
class Iteration {
public:
  Iteration(const Job& job, MirroredVolume& input, MirroredVolume output);
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  ~Iteration();

  /// Goes on from the image that the output's buffer holds.
  void Resume() { m_Shown = {m_Output}; }

  void Advance(const Round& round);

  /// Puts the image in the output's buffer. The next round takes it from there, so it may be edited.
  void Show();

  /// The values of a kept register of sums.
  std::vector<double> Read(Slot slot);

  RunReport Finish(MirroredVolume& output);

private:
  class Workspace;

  template <typename Work>
  void Attempt(const Work& work);
  void Load();
  Volume Begin();
  bool IsShown() const;
  bool IsSource(const Volume& host) const;
  void Run(const Round& round);

  const Job& m_Job;
  MirroredVolume& m_Input;
  Volume m_Output;
  std::shared_ptr<Memory> m_Spare;
  RunReport m_Report;
  std::unique_ptr<Workspace> m_Workspace;
  std::vector<Volume> m_Registers;
  std::vector<Volume> m_Operands;
  std::vector<Volume> m_Shown; ///< The kept registers on the host, as the last Show left them.
  std::vector<Round> m_Unshown;
};

} // namespace voxa::detail
