#include <cstring>

#include "Core/Counts.h"
#include "Engines/expression/Evaluator.h"
#include "Engines/statistics/Blocks.h"
#include "Engines/statistics/EdgeTable.h"
#include "Engines/statistics/Keys.h"
#include "Engines/statistics/MomentRows.h"

namespace voxa::detail::cpu {
namespace {

/// Evaluates a formula on each run of a block, and calls `visit` with the length of that.
template <typename Work, typename Visit>
void EvaluateBlock(Evaluator<Work>& evaluator, const Blocks& blocks, const Box& block, const Task& task,
                   const Visit& visit) {
  Box rows = blocks.PixelsOf(block);
  if (blocks.AreRunsOf(task.inputs)) {
    rows.size = {rows.Pixels(), 1, 1};
  }
  ForEachRow(rows, [&](Extent first) {
    for (; first[0] < rows.End(0); first[0] += kRunPixels) {
      const std::int64_t count = std::min(kRunPixels, rows.End(0) - first[0]);
      evaluator.Evaluate([&](const Volume& input) { return input.At(first); }, first, count);
      visit(count);
    }
  });
}

/// Calls `visit` with each output pixel of a piece, as a box.
template <typename Visit>
void ForEachBlock(const Box& piece, const Visit& visit) {
  ForEachRow(piece, [&](Extent block) {
    for (; block[0] < piece.End(0); ++block[0]) {
      visit(Box{block, {1, 1, 1}});
    }
  });
}

std::vector<Box> ShareBlocks(const Box& box, int threads) {
  return box.size[0] > 1 ? Split(box, {1, 1, 1}) : PlanPieces(box, threads);
}

template <typename Work>
class MomentsWorker {
public:
  MomentsWorker(const BlockMoments& engine, const Task& task, const Extent& /*largestPiece*/)
      : m_Engine(engine),
        m_Task(task),
        m_Evaluator(engine.formula, task.inputs, {engine.value, engine.isUsed}, {}) {}

  void operator()(const Box& piece) {
    const auto measure = std::get<MeasureFunction<Work>>(MomentRows());
    const bool usesAll = m_Engine.formula.Entries()[m_Engine.isUsed].kind == Formula::Kind::Constant;
    ForEachBlock(piece, [&](const Box& block) {
      Moments total;
      EvaluateBlock(m_Evaluator, m_Engine.blocks, block, m_Task, [&](std::int64_t count) {
        Moments part = measure(m_Evaluator.Row(m_Engine.value, count), count, m_Engine.findsSums);
        part.nanCount =
            (usesAll ? static_cast<double>(count) : m_Evaluator.Sum(m_Engine.isUsed, count)) - part.count;
        total.Add(part);
      });
      if (!m_Engine.findsSums) {
        total = {total.count, total.nanCount, total.least, total.greatest};
      }
      std::memcpy(m_Task.output.At(block.start), &total, sizeof total);
    });
  }

private:
  const BlockMoments& m_Engine;
  const Task& m_Task;
  Evaluator<Work> m_Evaluator;
};

/// Gives the sum of the bins. A flat stretch is counted at once, since each increment of one bin waits for
/// the last.
std::size_t CountEach(const std::uint32_t* bins, std::int64_t count, std::uint64_t* counts) {
  constexpr std::int64_t kStretch = 16;
  std::size_t sum = 0;
  for (std::int64_t first = 0; first < count; first += kStretch, bins += kStretch) {
    const std::int64_t length = std::min(kStretch, count - first);
    std::uint32_t differences = length < kStretch ? 1 : bins[0] ^ bins[kStretch - 1];
    if (differences == 0) {
      std::for_each_n(bins, kStretch, [&](std::uint32_t bin) { differences |= bin ^ bins[0]; });
    }
    const std::uint64_t each = differences == 0 ? kStretch : 1;
    std::for_each_n(bins, differences == 0 ? 1 : length, [&](std::uint32_t bin) {
      counts[bin] += each;
      sum += bin * each;
    });
  }
  return sum;
}

/// `binOf(values, count, bins)` finds each value's bin, or else gives the number of bins.
template <typename Work, typename BinOf>
void CountBins(const BlockHistogram& engine, const Task& task, const Threads& threads, const BinOf& binOf) {
  const std::size_t bins = CountOf(engine.bins);
  const std::vector<Box> pieces = ShareBlocks(task.box, threads.count);
  std::vector<std::vector<std::uint64_t>> counts(threads.count);
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()), [&](std::int64_t piece, int thread) {
    Evaluator<Work> evaluator(engine.formula, task.inputs, {engine.value}, {});
    counts[thread].resize(bins + 1);
    std::uint64_t* const own = counts[thread].data();
    ForEachBlock(pieces[piece], [&](const Box& block) {
      std::size_t sum = 0;
      const std::uint64_t missedBefore = own[bins];
      EvaluateBlock(evaluator, engine.blocks, block, task, [&](std::int64_t count) {
        const Work* const values = evaluator.Row(engine.value, count);
        std::array<std::uint32_t, kRunPixels> found; // NOLINT(*-member-init)
        binOf(values, count, found.data());
        sum += CountEach(found.data(), count, own);
      });
      *reinterpret_cast<std::uint32_t*>(task.output.At(block.start)) =
          static_cast<std::uint32_t>(sum - (own[bins] - missedBefore) * bins);
    });
  });
  for (std::vector<std::uint64_t>& own : counts) {
    own.resize(std::min(own.size(), bins));
    AddToCounts(own, task.counts);
  }
}

template <typename Work>
void CountIntervals(const BlockHistogram& engine, const Task& task, const Threads& threads) {
  const auto& intervals = std::get<Intervals>(engine.bins);
  const EdgeTable<Work> table(intervals.edges);
  CountBins<Work>(engine, task, threads,
                  [&, none = intervals.Count()](const Work* values, std::int64_t count, std::uint32_t* bins) {
                    for (std::int64_t i = 0; i < count; ++i) {
                      bins[i] =
                          static_cast<std::uint32_t>(std::isnan(values[i]) ? none : table.Find(values[i]));
                    }
                  });
}

template <typename Work, typename Pixel>
void CountKeys(const BlockHistogram& engine, const Task& task, const Threads& threads) {
  constexpr std::size_t kFewRanges = 16;
  const auto& ranges = std::get<KeyRanges>(engine.bins);
  const std::vector<Key<Pixel>> starts(ranges.starts.begin(), ranges.starts.end());
  const auto length = static_cast<std::uint32_t>(ranges.length);
  const auto none = static_cast<std::uint32_t>(ranges.Count());
  CountBins<Work>(engine, task, threads,
                  [&, shift = ranges.shift](const Work* values, std::int64_t count, std::uint32_t* bins) {
                    const auto binIn = [=](std::uint32_t range, Key<Pixel> start, Work value,
                                           std::uint32_t otherwise) {
                      const Key<Pixel> key = KeyOf(ConvertPixel<Pixel>(value));
                      const Key<Pixel> place = (key - start) >> shift;
                      const bool isInside = !std::isnan(value) & (key >= start) & (place < length);
                      return isInside ? range * length + static_cast<std::uint32_t>(place) : otherwise;
                    };
                    if (starts.size() > kFewRanges) {
                      std::transform(values, values + count, bins, [&](Work value) {
                        const std::size_t range =
                            LastAtOrBelow(starts.data(), starts.size(), KeyOf(ConvertPixel<Pixel>(value)));
                        return binIn(static_cast<std::uint32_t>(range), starts[range], value, none);
                      });
                      return;
                    }
                    // A loop for each range becomes vector code, as a search does not.
                    std::fill_n(bins, count, none);
                    for (std::uint32_t range = 0; range < starts.size(); ++range) {
                      std::transform(values, values + count, bins, bins,
                                     [=, start = starts[range]](Work value, std::uint32_t bin) {
                                       return binIn(range, start, value, bin);
                                     });
                    }
                  });
}

} // namespace

void Run(const BlockMoments& moments, const Task& task, const Threads& threads) {
  ForEachPieceIn<MomentsWorker>(moments.formula.Arithmetic(), ShareBlocks(task.box, threads.count), moments,
                                task, threads);
}

void Run(const BlockHistogram& histogram, const Task& task, const Threads& threads) {
  const bool inFloat = histogram.formula.Arithmetic() == PixelType::Float32;
  if (const auto* ranges = std::get_if<KeyRanges>(&histogram.bins)) {
    return VisitKeyedType(ranges->type, [&](auto zero) {
      (inFloat ? CountKeys<float, decltype(zero)> : CountKeys<double, decltype(zero)>)(histogram, task,
                                                                                       threads);
    });
  }
  (inFloat ? CountIntervals<float> : CountIntervals<double>)(histogram, task, threads);
}

} // namespace voxa::detail::cpu
