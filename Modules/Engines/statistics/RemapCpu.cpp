#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Runs.h"
#include "Engines/statistics/EdgeTable.h"
#include "Engines/statistics/Remap.h"

namespace voxa::detail::cpu {

void Run(const Remap& remap, const Task& task, const Threads& threads) {
  const EdgeTable<double> table(remap.bins.edges);
  ForEachBox(PlanPieces(task.box, threads.count), threads, [&](const Box& piece) {
    const RowBuffer<double> buffer(kRunPixels, 1);
    const RowWriter<double> writer(task, kRunPixels);
    double* const row = buffer[0];
    ForEachRun(piece, task, [&](const auto& at, std::int64_t count) {
      Rows<double>().load(at(task.inputs[0]), task.inputs[0].format.type, count, 1, row);
      // The edges are quantiles, so a guess would mostly be wrong.
      std::transform(row, row + count, row, [&](double value) {
        const Remap::Line& line = remap.lines[LastAtOrBelow(table.floors.data(), remap.lines.size(), value)];
        return line.to + (value - line.from) * line.slope;
      });
      writer.Write(&row, count, at(task.output));
    });
    hwy::FlushStream();
  });
}

} // namespace voxa::detail::cpu
