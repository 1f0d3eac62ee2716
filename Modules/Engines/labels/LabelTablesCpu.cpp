#include <mutex>

#include "Backends/CPU/Runs.h"
#include "Backends/CPU/Tiles.h"
#include "Core/Counts.h"
#include "Engines/labels/LabelTables.h"
#include "Engines/labels/RunRows.h"
#include "Engines/statistics/Keys.h"

namespace voxa::detail::cpu {
namespace {

/// Calls `visit(begin, end, label)` for each run of one label among so many pixels, which are at most
/// kRunPixels. With `breaks`, a run also ends with each word.
template <typename Visit>
void ForEachLabelRun(const RunFunctions& rows, const std::byte* pixels, PixelType type, std::int64_t count,
                     bool breaks, const Visit& visit) {
  std::array<std::uint64_t, kRunPixels / kWordPixels> words; // NOLINT(*-member-init)
  rows.pack(Bits::Changed, pixels, type, count, words.data());
  const auto labelAt = VisitPixelType(type, [](auto zero) {
    return +[](const std::byte* first, std::int64_t place) -> double {
      return reinterpret_cast<const decltype(zero)*>(first)[place];
    };
  });
  std::int64_t begin = 0;
  for (std::int64_t word = 0; word * kWordPixels < count; ++word) {
    for (std::uint64_t starts = words[word] | (breaks ? 1 : 0); starts != 0; starts &= starts - 1) {
      const std::int64_t end =
          word * kWordPixels + static_cast<std::int64_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(starts));
      if (end > begin) {
        visit(begin, end, labelAt(pixels, begin));
      }
      begin = end;
    }
  }
  visit(begin, count, labelAt(pixels, begin));
}

class LookupWorker {
public:
  LookupWorker(const Lookup& lookup, const Task& task, const Extent& /*largestPiece*/)
      : m_Lookup(lookup), m_Task(task) {}

  void operator()(const Box& piece) const {
    VisitPixelType(m_Task.output.format.type, [&](auto zero) {
      using Pixel = decltype(zero);
      ForEachRun(piece, m_Task, [&](const auto& at, std::int64_t count) {
        auto* const out = reinterpret_cast<Pixel*>(at(m_Task.output));
        ForEachLabelRun(m_Rows, at(m_Task.inputs[0]), m_Task.inputs[0].format.type, count, false,
                        [&](std::int64_t begin, std::int64_t end, double label) {
                          const std::int64_t place = PlaceOf(m_Lookup.labels, label);
                          std::fill(out + begin, out + end,
                                    place < 0 ? zero : ConvertPixel<Pixel>(m_Lookup.values[place]));
                        });
      });
    });
  }

private:
  const RunFunctions& m_Rows = RunRows();
  const Lookup& m_Lookup;
  const Task& m_Task;
};

/// Keeps the records of the labels that it has met lately, and adds each to the table when it needs the room.
class SumsWorker {
public:
  SumsWorker(const LabelSums& sums, const Task& task, std::mutex& mutex)
      : m_Sums(sums), m_Task(task), m_Mutex(mutex) {}

  /// The piece is one row of blocks.
  void Measure(const Box& piece) {
    auto* const output = reinterpret_cast<std::uint32_t*>(m_Task.output.At(piece.start));
    std::fill_n(output, piece.size[0], 0);
    const Box pixels = m_Sums.PixelsOf(piece);
    const Volume& labels = m_Task.inputs[0];
    const bool hasValues = m_Task.inputs.size() > 1;
    ForEachRow(pixels, [&](Extent first) {
      for (; first[0] < pixels.End(0); first[0] += kRunPixels) {
        const std::int64_t count = std::min(kRunPixels, pixels.End(0) - first[0]);
        if (hasValues) {
          Rows<double>().load(m_Task.inputs[1].At(first), m_Task.inputs[1].format.type, count, 1,
                              m_Values[0]);
        }
        const Extent& start = m_Sums.region.start;
        ForEachLabelRun(
            m_Rows, labels.At(first), labels.format.type, count, true,
            [&](std::int64_t begin, std::int64_t end, double label) {
              const std::int64_t place = PlaceOf(m_Sums.labels, label);
              if (place < 0) {
                return;
              }
              output[(first[0] - pixels.start[0] + begin) / kWordPixels] +=
                  static_cast<std::uint32_t>(place * (end - begin));
              Record& record = RecordAt(place);
              if (!m_Sums.scalings.empty()) {
                return AddValues(record, m_Sums.scalings[place], m_Values[0] + begin, end - begin);
              }
              AddShape(record, {first[0] + begin - start[0], first[1] - start[1], first[2] - start[2]},
                       end - begin);
              if (hasValues) {
                AddExtremes(record, m_Rows.measure(m_Values[0] + begin, end - begin, 0, 0));
              }
            });
      }
    });
  }

  void FlushAll() {
    std::for_each(m_Records.begin(), m_Records.end(), [&](Record& record) { Flush(record); });
  }

private:
  static_assert(LabelSums::kBlock[0] == kWordPixels);

  struct Record {
    std::int64_t place = -1;
    std::array<std::uint64_t, LabelSums::kShapeSums> sums{};
    std::array<std::uint32_t, LabelSums::kShapeMaxima> maxima{};

    void Raise(std::size_t field, std::uint64_t value) {
      maxima[field] = std::max(maxima[field], static_cast<std::uint32_t>(value));
    }
  };

  static void AddShape(Record& record, const Extent& first, std::int64_t count) {
    record.sums[LabelSums::kPixels] += count;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t last = first[axis] + (axis == 0 ? count - 1 : 0);
      record.sums[LabelSums::kIndices + axis] += (first[axis] + last) * count / 2;
      record.Raise(2 * axis, last);
      record.Raise(2 * axis + 1, ~first[axis]);
    }
  }

  static void AddExtremes(Record& record, const RunSums& found) {
    record.sums[LabelSums::kValues] += static_cast<std::uint64_t>(found.count);
    record.Raise(6, KeyOf(found.greatest) >> 32);
    record.Raise(7, ~KeyOf(found.least) >> 32);
  }

  void AddValues(Record& record, const LabelSums::Scaling& scaling, const double* values,
                 std::int64_t count) const {
    const RunSums found = m_Rows.measure(values, count, scaling.shift, scaling.scale);
    for (std::size_t field = 0; field < 2; ++field) {
      const double scaled = (field == 0 ? found.sum : found.squares) * LabelSums::kWhole;
      const auto truncated = static_cast<std::int64_t>(scaled);
      const std::int64_t whole = truncated - (static_cast<double>(truncated) > scaled ? 1 : 0);
      record.sums[2 * field] +=
          whole + (field == 0 ? static_cast<std::int64_t>(found.count * LabelSums::kWhole) : 0);
      record.sums[2 * field + 1] += static_cast<std::int64_t>((scaled - static_cast<double>(whole)) * 0x1p32 +
                                                              0.5); // NOLINT(*-incorrect-roundings)
      const std::uint64_t key = field == 0 ? KeyOf(found.greatest) : ~KeyOf(found.least);
      record.Raise(field, key >> 32 == scaling.highHalves[field] ? key : 0);
    }
  }

  Record& RecordAt(std::int64_t place) {
    Record& record = m_Records[static_cast<std::size_t>(place) % kMostRecords];
    if (record.place != place) {
      Flush(record);
      record = {place};
    }
    return record;
  }

  void Flush(const Record& record) const {
    if (record.place < 0) {
      return;
    }
    auto* halves =
        reinterpret_cast<std::uint32_t*>(m_Task.counts.host) + 2 * record.place * m_Sums.CountsOfRecord();
    const std::lock_guard lock(m_Mutex);
    for (int field = 0; field < m_Sums.Sums(); ++field, halves += 2) {
      AddToCount(record.sums[field], halves);
    }
    for (int field = 0; field < m_Sums.Maxima(); ++field) {
      halves[field] = std::max(halves[field], record.maxima[field]);
    }
  }

  static constexpr std::size_t kMostRecords = 1 << 14;

  const RunFunctions& m_Rows = RunRows();
  const LabelSums& m_Sums;
  const Task& m_Task;
  std::mutex& m_Mutex;
  std::vector<Record> m_Records{std::min(kMostRecords, m_Sums.labels.size())};
  RowBuffer<double> m_Values{kRunPixels, 1};
};

} // namespace

void Run(const Lookup& lookup, const Task& task, const Threads& threads) {
  ForEachPiece<LookupWorker>(PlanPieces(task.box, threads.count), lookup, task, threads);
}

void Run(const LabelSums& sums, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = Split(task.box, {task.box.size[0], 1, 1});
  std::mutex mutex;
  std::vector<std::optional<SumsWorker>> workers(threads.count);
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()), [&](std::int64_t piece, int thread) {
    (workers[thread] ? *workers[thread] : workers[thread].emplace(sums, task, mutex)).Measure(pieces[piece]);
  });
  for (std::optional<SumsWorker>& worker : workers) {
    if (worker) {
      worker->FlushAll();
    }
  }
}

} // namespace voxa::detail::cpu
