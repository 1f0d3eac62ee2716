#include <cmath>
#include <mutex>
#include <numeric>

#include "Backends/CPU/Tiles.h"
#include "Core/Counts.h"
#include "Engines/labels/LabelRuns.h"
#include "Engines/labels/LabelTables.h"
#include "Engines/statistics/Keys.h"

namespace voxa::detail::cpu {
namespace {

static_assert(LabelSums::kBlock[0] == kWordPixels);

struct Record {
  std::int64_t place = -1;
  std::array<std::uint64_t, LabelSums::kShapeSums> sums{};
  std::array<std::uint32_t, LabelSums::kShapeMaxima> maxima{};

  void Raise(std::size_t field, std::uint64_t value) {
    maxima[field] = std::max(maxima[field], static_cast<std::uint32_t>(value));
  }
};

/// A thread's records of the labels that it has met lately. Each joins the table when its room is needed.
class Records {
public:
  Records(const LabelSums& sums, const Volume& table, std::mutex& mutex)
      : m_Sums(sums), m_Table(table), m_Mutex(mutex), m_Records(std::min(kMost, sums.labels.size())) {}

  Record& At(std::int64_t place) {
    Record& record = m_Records[static_cast<std::size_t>(place) % kMost];
    if (record.place != place) {
      Flush(std::exchange(record, {place}));
    }
    return record;
  }

  void FlushAll() const {
    std::for_each(m_Records.begin(), m_Records.end(), [&](const Record& record) { Flush(record); });
  }

private:
  static constexpr std::size_t kMost = 1 << 14;

  void Flush(const Record& record) const {
    if (record.place < 0) {
      return;
    }
    auto* halves =
        reinterpret_cast<std::uint32_t*>(m_Table.host) + 2 * record.place * m_Sums.CountsOfRecord();
    const std::lock_guard lock(m_Mutex);
    for (int field = 0; field < m_Sums.Sums(); ++field, halves += 2) {
      AddToCount(record.sums[field], halves);
    }
    for (int field = 0; field < m_Sums.Maxima(); ++field) {
      halves[field] = std::max(halves[field], record.maxima[field]);
    }
  }

  const LabelSums& m_Sums;
  const Volume& m_Table;
  std::mutex& m_Mutex;
  std::vector<Record> m_Records;
};

template <typename Pixel, typename Value>
void CopyColumn(const Volume& volume, const Extent& first, std::int64_t count, Value* out) {
  const auto* const pixels = reinterpret_cast<const Pixel*>(volume.At(first));
  const std::int64_t width = volume.box.size[0];
  for (std::int64_t i = 0; i < count; ++i) {
    out[i] = pixels[i * width];
  }
}

/// Each block has the running sums of a few labels. They are rounded to whole numbers when they join a
/// record, and since when that happens depends on the block alone, the result repeats.
class SumsWorker {
public:
  SumsWorker(const LabelSums& sums, const Task& task, std::mutex& mutex)
      : m_Sums(sums), m_Task(task), m_Records(sums, task.counts, mutex) {}

  /// The piece is a row of blocks, of up to kRunPixels.
  void Measure(const Box& piece) {
    m_Output = reinterpret_cast<std::uint32_t*>(m_Task.output.At(piece.start));
    std::fill_n(m_Output, piece.size[0], 0);
    const Box pixels = m_Sums.PixelsOf(piece);
    VisitPixelType(m_Task.inputs[0].format.type, [&](auto zero) {
      if (m_Sums.region.size[0] <= kLongestShortRow && pixels.size[1] > 4 * pixels.size[0]) {
        return MeasureColumns<decltype(zero)>(pixels);
      }
      ForEachRow(pixels, [&](const Extent& first) { MeasureRow<decltype(zero)>(first, pixels.size[0]); });
    });
    for (std::int64_t slot = 0; slot < piece.size[0] * kSlots; ++slot) {
      Close(slot);
    }
  }

  void Finish() const { m_Records.FlushAll(); }

private:
  static constexpr std::int64_t kLongestShortRow = 16;
  static constexpr std::int64_t kSlots = 16;        // Of a block.
  static constexpr std::int64_t kMostPixels = 4096; // Of a running sum, whose rounding error grows with them.

  struct Running {
    double label = NAN;
    std::int64_t place = -1;
    std::int64_t pixels = 0;
    Extent sums{}; ///< Of the indices, doubled.
    Extent first{};
    Extent last{};
    RunSums values{};
  };

  template <typename Pixel>
  void MeasureRow(const Extent& first, std::int64_t count) {
    for (const Volume& read : m_Task.inputs) {
      PrefetchAhead(read, first, count);
    }
    if (m_HasValues) {
      m_Load(m_Task.inputs[1].At(first), m_Task.inputs[1].format.type, count, 1, m_Values[0]);
    }
    MeasureLine<0>(reinterpret_cast<const Pixel*>(m_Task.inputs[0].At(first)), first, count);
  }

  /// For one block whose rows are short.
  template <typename Pixel>
  void MeasureColumns(const Box& block) {
    std::array<Pixel, LabelSums::kBlock[1]> labels{};
    const std::int64_t count = block.size[1];
    for (Extent first = block.start; first[2] < block.End(2); ++first[2]) {
      for (first[0] = block.start[0]; first[0] < block.End(0); ++first[0]) {
        CopyColumn<Pixel>(m_Task.inputs[0], first, count, labels.data());
        if (m_HasValues) {
          VisitPixelType(m_Task.inputs[1].format.type, [&](auto zero) {
            CopyColumn<decltype(zero)>(m_Task.inputs[1], first, count, m_Values[0]);
          });
        }
        MeasureLine<1>(labels.data(), first, count);
      }
    }
  }

  /// The line runs along `Axis`, and m_Values has its values.
  template <int Axis, typename Pixel>
  void MeasureLine(const Pixel* labels, const Extent& first, std::int64_t count) {
    const bool isShape = m_Sums.scalings.empty();
    const double* const values = m_Values[0];
    const Extent& origin = m_Sums.region.start;
    const Extent start = {first[0] - origin[0], first[1] - origin[1], first[2] - origin[2]};
    ForEachLabelRun(m_Rows, reinterpret_cast<const std::byte*>(labels), m_Task.inputs[0].format.type, count,
                    Axis == 0, [&](std::int64_t begin, std::int64_t end) {
                      const std::uint32_t hash =
                          ConvertPixel<std::uint32_t>(labels[begin]) * 2654435761U >> 28;
                      const std::int64_t slot = (Axis == 0 ? begin / kWordPixels * kSlots : 0) + hash;
                      Running& running = m_Running[slot];
                      if (running.label != labels[begin] || running.pixels > kMostPixels) {
                        Open(slot, labels[begin]);
                      }
                      const std::int64_t length = end - begin;
                      running.pixels += length;
                      for (int axis = 0; isShape && axis < 3; ++axis) {
                        const std::int64_t from = start[axis] + (axis == Axis ? begin : 0);
                        const std::int64_t to = from + (axis == Axis ? length - 1 : 0);
                        running.sums[axis] += (from + to) * length;
                        running.first[axis] = std::min(running.first[axis], from);
                        running.last[axis] = std::max(running.last[axis], to);
                      }
                      if (m_HasValues && running.place >= 0) {
                        (std::isnan(running.values.scale) ? m_Rows.bound : m_Rows.measure)(
                            values + begin, length, running.values);
                      }
                    });
  }

  void Open(std::int64_t slot, double label) {
    Close(slot);
    Running& running = m_Running[slot] = {label, PlaceOf(m_Sums.labels, label)};
    running.first.fill(std::numeric_limits<std::int64_t>::max());
    running.values.least.fill(HUGE_VAL);
    running.values.greatest.fill(-HUGE_VAL);
    const bool isScaled = running.place >= 0 && !m_Sums.scalings.empty();
    running.values.shift = isScaled ? m_Sums.scalings[running.place].shift : 0;
    running.values.scale = isScaled ? m_Sums.scalings[running.place].scale : NAN;
  }

  void Close(std::int64_t slot) {
    Running& running = m_Running[slot];
    running.label = NAN;
    const std::int64_t place = std::exchange(running.place, -1);
    if (place < 0) {
      return;
    }
    m_Output[slot / kSlots] += static_cast<std::uint32_t>(place * running.pixels);
    Record& record = m_Records.At(place);
    const RunSums& values = running.values;
    const std::array keys = {KeyOf(*std::max_element(values.greatest.begin(), values.greatest.end())),
                             ~KeyOf(*std::min_element(values.least.begin(), values.least.end()))};
    if (m_Sums.scalings.empty()) {
      record.sums[LabelSums::kPixels] += running.pixels;
      record.sums[LabelSums::kValues] += values.known;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        record.sums[LabelSums::kIndices + axis] += running.sums[axis] / 2;
        record.Raise(2 * axis, running.last[axis]);
        record.Raise(2 * axis + 1, ~running.first[axis]);
      }
      record.Raise(6, keys[0] >> 32);
      record.Raise(7, keys[1] >> 32);
      return;
    }
    for (std::size_t field = 0; field < 2; ++field) {
      const RunSums::Lanes& lanes = field == 0 ? values.sum : values.squares;
      const double scaled = std::accumulate(lanes.begin(), lanes.end(), 0.0) * LabelSums::kWhole;
      const double whole = std::floor(scaled);
      record.sums[2 * field] += static_cast<std::int64_t>(
          whole + (field == 0 ? static_cast<double>(values.known) * LabelSums::kWhole : 0));
      record.sums[2 * field + 1] += std::llround((scaled - whole) * 0x1p32);
      record.Raise(field, keys[field] >> 32 == m_Sums.scalings[place].highHalves[field] ? keys[field] : 0);
    }
  }

  const RunFunctions& m_Rows = RunRows();
  const decltype(RowFunctions<double>::load) m_Load = Rows<double>().load;
  const LabelSums& m_Sums;
  const Task& m_Task;
  bool m_HasValues = m_Task.inputs.size() > 1;
  Records m_Records;
  std::uint32_t* m_Output = nullptr;
  std::vector<Running> m_Running{
      static_cast<std::size_t>(std::min(m_Task.box.size[0], kRunPixels / kWordPixels) * kSlots)};
  RowBuffer<double> m_Values{kRunPixels, 1};
};

} // namespace

void Run(const LabelSums& sums, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = Split(task.box, {kRunPixels / kWordPixels, 1, 1});
  std::mutex mutex;
  std::vector<std::unique_ptr<SumsWorker>> workers(threads.count);
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()), [&](std::int64_t piece, int thread) {
    if (!workers[thread]) {
      workers[thread] = std::make_unique<SumsWorker>(sums, task, mutex);
    }
    workers[thread]->Measure(pieces[piece]);
  });
  for (const auto& worker : workers) {
    if (worker) {
      worker->Finish();
    }
  }
}

} // namespace voxa::detail::cpu
