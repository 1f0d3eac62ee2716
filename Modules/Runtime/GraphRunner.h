#pragma once

#include <functional>
#include <optional>

#include "Core/Processor.h"
#include "Runtime/Costs.h"
#include "Runtime/SizedGraph.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// Runs the nodes of graphs on one processor. It gives that short pieces of work, so that no launch trips a
/// display watchdog, progress is steady, and an abort is prompt.
class GraphRunner {
public:
  using Allocator = std::function<Volume(const Volume& shape)>;

  /// `work` is all that it will be given, and must outlive it. `deviceSlowness` scales the cost table's
  /// figure for a device.
  GraphRunner(Processor& processor, std::optional<double> deviceSlowness, const RunOptions& options,
              const Estimate& work);

  /// Computes the `needed` box of each value. Scratch, and each output that has no pixels, come from
  /// `allocate`, or else from the processor.
  void Run(const SizedGraph& graph, const std::vector<Box>& needed, const std::vector<Volume>& inputs,
           std::vector<Volume>& outputs, const Allocator& allocate = {});

  const Speeds& GetSpeeds() const { return m_Speeds; }

  /// Reports progress, which lets the caller abort.
  void CheckIn() const;

private:
  void RunInPieces(const Engine& engine, Task task);
  double Seconds(const Estimate& estimate) const;

  Processor& m_Processor;
  std::optional<double> m_DeviceSlowness;
  const RunOptions& m_Options;
  Speeds m_Speeds;
  const Estimate& m_Work;
  double m_DoneSeconds = 0;
  double m_QueuedSeconds = 0;
};

} // namespace voxa::detail
