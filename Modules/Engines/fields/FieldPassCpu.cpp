#include "Backends/CPU/Runs.h"
#include "Core/Counts.h"
#include "Engines/fields/FieldRows.h"

namespace voxa::detail::cpu {

void Run(const FieldPass& pass, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = PlanPieces(task.box, threads.count);
  std::vector<Lengths> found(pieces.size());
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()), [&](std::int64_t piece, int /*worker*/) {
    found[piece] = FieldRows()(pass, task, pieces[piece]);
  });
  if (auto* const counts = reinterpret_cast<std::uint32_t*>(task.counts.host)) {
    for (const Lengths& lengths : found) {
      AddToCount(lengths.sum, counts);
      counts[2] = std::max(counts[2], lengths.greatest);
    }
  }
}

} // namespace voxa::detail::cpu
