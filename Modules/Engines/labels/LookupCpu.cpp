#include "Backends/CPU/Tiles.h"
#include "Engines/labels/LabelRuns.h"
#include "Engines/labels/LabelTables.h"

namespace voxa::detail::cpu {
namespace {

template <typename Pixel>
double ValueAt(const std::byte* pixels, std::int64_t place) {
  return reinterpret_cast<const Pixel*>(pixels)[place];
}

template <typename Pixel>
void LookUp(const Lookup& lookup, const Task& task, const Box& piece) {
  const RunFunctions& rows = RunRows();
  const PixelType type = task.inputs[0].format.type;
  const auto labelAt = VisitPixelType(type, [](auto zero) { return &ValueAt<decltype(zero)>; });
  ForEachRun(piece, task, [&](const auto& at, std::int64_t count) {
    const std::byte* const labels = at(task.inputs[0]);
    auto* const out = reinterpret_cast<Pixel*>(at(task.output));
    ForEachLabelRun(rows, labels, type, count, false, [&](std::int64_t begin, std::int64_t end) {
      const std::int64_t place = PlaceOf(lookup.labels, labelAt(labels, begin));
      std::fill(out + begin, out + end, ConvertPixel<Pixel>(place < 0 ? 0 : lookup.values[place]));
    });
  });
}

} // namespace

void Run(const Lookup& lookup, const Task& task, const Threads& threads) {
  const auto lookUp =
      VisitPixelType(task.output.format.type, [](auto zero) { return &LookUp<decltype(zero)>; });
  ForEachBox(PlanPieces(task.box, threads.count), threads,
             [&](const Box& piece) { lookUp(lookup, task, piece); });
}

} // namespace voxa::detail::cpu
