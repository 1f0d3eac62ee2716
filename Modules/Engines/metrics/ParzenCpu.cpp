#include <numeric>

#include "Backends/CPU/Runs.h"
#include "Engines/metrics/ParzenRows.h"

namespace voxa::detail::cpu {
namespace {

void WeighPoints(const ParzenWeights& weights, const Task& task, const Box& piece) {
  ParzenRun run{};
  ForEachRow(piece, [&](Extent first) {
    for (; first[0] < piece.End(0); first[0] += ParzenRun::kLength) {
      run.count = std::min(ParzenRun::kLength, piece.End(0) - first[0]);
      ParzenRows().place(weights.parzen, task.inputs[0].format.type, task.inputs[0].At(first),
                         task.inputs[1].At(first), run);
      auto* const out = reinterpret_cast<double*>(task.output.At(first));
      for (std::int64_t i = 0; i < run.count; ++i) {
        const std::array<double, 4> slopes = run.SlopesAt(i);
        out[i] = run.cells[i] < 0
                     ? 0
                     : std::inner_product(slopes.begin(), slopes.end(), &weights.factors[run.cells[i]], 0.0);
      }
    }
  });
}

} // namespace

/// Each block of points has a table of its own. The blocks do not depend on the threads, so the sums repeat.
void Run(const JointHistogram& histogram, const Task& task, const Threads& threads) {
  constexpr std::int64_t kMostBlocks = 32;
  const std::int64_t points = task.bounds.Pixels();
  const std::int64_t size = histogram.Columns() * histogram.parzen.Cells();
  const std::int64_t blocks =
      std::clamp<std::int64_t>(points / std::max<std::int64_t>(size, 4096), 1, kMostBlocks);
  const std::int64_t share = DivideUp(points, blocks);
  std::vector<std::vector<double>> tables(blocks);
  ParallelFor(threads, blocks, [&](std::int64_t block, int /*worker*/) {
    tables[block].resize(size);
    ParzenRun run{};
    const std::int64_t end = std::min(points, (block + 1) * share);
    for (std::int64_t first = block * share; first < end; first += ParzenRun::kLength) {
      const auto at = [&](std::size_t number) {
        const Volume& input = task.inputs[std::min(number, task.inputs.size() - 1)];
        return input.host + first * input.format.Bytes();
      };
      run.count = std::min(ParzenRun::kLength, end - first);
      ParzenRows().place(histogram.parzen, task.inputs[0].format.type, at(0), at(1), run);
      ParzenRows().add(run, histogram.dimension, reinterpret_cast<const float*>(at(2)),
                       reinterpret_cast<const float*>(at(3)), tables[block].data());
    }
  });
  auto* const total = reinterpret_cast<double*>(task.output.host);
  std::fill_n(total, size, 0);
  for (const std::vector<double>& table : tables) {
    std::transform(table.begin(), table.end(), total, total, std::plus());
  }
}

void Run(const ParzenWeights& weights, const Task& task, const Threads& threads) {
  ForEachBox(PlanPieces(task.box, threads.count), threads,
             [&](const Box& piece) { WeighPoints(weights, task, piece); });
}

} // namespace voxa::detail::cpu
