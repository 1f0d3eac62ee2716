#include "Engines/expression/FormulaLaunch.h"
#include "Engines/statistics/Blocks.h"
#include "Engines/statistics/EdgesLaunch.h"

namespace voxa::detail::opencl {
namespace {

/// A launch of a kernel that uses blocks.cl.
Launch StartBlocks(const std::string& kernel, const Blocks& blocks, const Formula& formula,
                   const TileShape& tile, const Task& task, const Limits& limits) {
  const Box pixels = blocks.PixelsOf(task.box);
  Launch launch = StartLaunch(kernel, task, formula.Arithmetic(), limits, tile.threads);
  launch.groups = task.box.Pixels();
  launch.Define("LANES", LanesOf(task.inputs));
  launch.Define("ARE_RUNS", blocks.AreRunsOf(task.inputs));
  AddFormula(launch, formula, task, pixels, limits);
  launch.arguments.push_back(Fields()
                                 .Add(PixelType::Int32, {blocks.size.begin(), blocks.size.end()})
                                 .Add(PixelType::Int32, {pixels.size.begin(), pixels.size.end()})
                                 .AsValue());
  return launch;
}

void AddRanges(Launch& launch, const KeyRanges& ranges) {
  const bool isWhole = Traits(ranges.type).isInteger;
  launch.Define("KEYED", isWhole && ranges.type != PixelType::UInt32 ? "int" : Traits(ranges.type).name);
  launch.Define("KEY", ranges.type == PixelType::Float64 ? "ulong" : "uint");
  launch.Define("KEYED_IS_INTEGER", isWhole);
  launch.arguments.push_back(
      Fields()
          .Add(PixelType::Int32, {static_cast<double>(ranges.starts.size()),
                                  static_cast<double>(ranges.shift), static_cast<double>(ranges.length)})
          .AsValue());
  Argument& starts = launch.arguments.emplace_back(Argument{Argument::Kind::Table, {}});
  for (const std::uint64_t start : ranges.starts) {
    starts.bytes += (ranges.type == PixelType::Float64 ? Argument::Value(start)
                                                       : Argument::Value(static_cast<std::uint32_t>(start)))
                        .bytes;
  }
}

} // namespace

Launch MakeLaunch(const BlockMoments& moments, const Task& task, const Limits& limits) {
  const TileShape tile =
      ChooseTile(kBlockTiles, limits, [](const TileShape& shape) { return shape.threads * sizeof(Moments); });
  Launch launch = StartBlocks("moments", moments.blocks, moments.formula, tile, task, limits);
  launch.Define("VALUE", moments.value);
  launch.Define("IS_USED", moments.isUsed);
  launch.Define("FINDS_SUMS", moments.findsSums);
  return launch;
}

Launch MakeLaunch(const BlockHistogram& histogram, const Task& task, const Limits& limits) {
  const auto bins = static_cast<std::int64_t>(CountOf(histogram.bins));
  const bool isLocal = bins <= kLocalBins && 2 * kLocalBins * sizeof(std::uint32_t) <= limits.localBytes;
  Launch launch = StartBlocks("histogram", histogram.blocks, histogram.formula,
                              ChooseTile(kBlockTiles, limits), task, limits);
  launch.Define("VALUE", histogram.value);
  launch.Define("LOCAL_BINS", isLocal ? kLocalBins : 0);
  launch.arguments.push_back(Argument::Pixels(task.counts));
  if (const auto* ranges = std::get_if<KeyRanges>(&histogram.bins)) {
    AddRanges(launch, *ranges);
  } else {
    (histogram.formula.Arithmetic() == PixelType::Float32
         ? AddEdges<float>
         : AddEdges<double>)(launch, std::get<Intervals>(histogram.bins).edges);
  }
  return launch;
}

} // namespace voxa::detail::opencl
