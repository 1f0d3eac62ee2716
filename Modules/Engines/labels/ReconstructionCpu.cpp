// Vincent's hybrid method: a scan in each direction, and then a queue. Each thread has a slab, and the slabs
// exchange their outer layers until none changes. An erosion is the dilation of the negated images.

#include <atomic>
#include <limits>

#include "Backends/CPU/Tiles.h"
#include "Core/Counts.h"
#include "Engines/labels/Reconstruction.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cpu {
namespace {

/// The part `box` of the images, with a margin whose limit lets nothing in. Along the axis that is cut, the
/// margin's inner layer holds the neighbour's values.
template <typename Work>
class Slab {
public:
  Slab(const Reconstruction& reconstruction, const Box& box, int axis)
      : m_Box(box),
        m_Axis(axis),
        m_Sign(reconstruction.isDilation ? 1 : -1),
        m_Padded(Grow(box, {1, axis == 1 ? 2 : 1, axis == 2 ? 2 : 0})),
        m_Memory(AllocateHostVolume({*FindPixelType<Work>(), 2}, m_Padded)),
        m_Values(reinterpret_cast<Work*>(m_Memory.host)),
        m_Limits(m_Values + m_Padded.Pixels()) {
    ForEachRow({{0, -1, axis == 2 ? -1 : 0}, {1, 3, axis == 2 ? 3 : 1}}, [&](const Extent& row) {
      for (std::int64_t x = -1; x <= 1; ++x) {
        const std::int64_t steps = std::abs(x) + std::abs(row[1]) + std::abs(row[2]);
        const std::int64_t offset = m_Padded.Offset({x, row[1], row[2]}) - m_Padded.Offset({});
        if (offset > 1 && (steps == 1 || reconstruction.isFull)) {
          m_Later.push_back(offset);
        }
      }
    });
  }

  /// Gives the number of pixels that began beyond their limits.
  std::uint64_t Load(const Task& task) {
    std::fill_n(m_Values, 2 * m_Padded.Pixels(), -std::numeric_limits<Work>::infinity());
    std::uint64_t beyond = 0;
    ForEachRow(m_Box, [&](const Extent& row) {
      Work* const values = m_Values + m_Padded.Offset(row);
      Work* const limits = m_Limits + m_Padded.Offset(row);
      m_Rows.load(task.inputs[0].At(row), task.inputs[0].format.type, m_Box.size[0], m_Sign, values);
      m_Rows.load(task.inputs[1].At(row), task.inputs[1].format.type, m_Box.size[0], m_Sign, limits);
      for (std::int64_t x = 0; x < m_Box.size[0]; ++x) {
        beyond += values[x] > limits[x] ? 1 : 0;
        values[x] = std::min(values[x], limits[x]);
      }
    });
    return beyond;
  }

  void Scan() {
    const std::int64_t width = m_Box.size[0];
    std::vector<std::int64_t> rows;
    ForEachRow(m_Box, [&](const Extent& row) { rows.push_back(m_Padded.Offset(row)); });
    // Scans are far cheaper than the queue, so they go on while they would leave it much to do.
    constexpr int kMostScans = 4;
    for (int scan = 1; scan <= kMostScans; ++scan) {
      std::for_each(rows.begin(), rows.end(), [&](std::int64_t first) { ScanRow(first, -1); });
      m_Queue.clear();
      std::vector<std::int32_t> spreads(width);
      for (auto first = rows.rbegin(); first != rows.rend(); ++first) {
        ScanRow(*first, 1);
        EnqueueRow(*first, spreads);
      }
      if (static_cast<std::int64_t>(m_Queue.size()) < m_Box.Pixels() / 64) {
        break;
      }
    }
    Drain();
  }

  /// Takes the outer layer of the slab on that side, and says whether that has changed.
  bool Receive(const Slab& other, bool isBefore) {
    Box layer = m_Box;
    layer.start[m_Axis] = isBefore ? m_Box.start[m_Axis] - 1 : m_Box.End(m_Axis);
    layer.size[m_Axis] = 1;
    ForEachRow(layer, [&](const Extent& row) {
      const Work* const theirs = other.m_Values + other.m_Padded.Offset(row);
      const std::int64_t first = m_Padded.Offset(row);
      for (std::int64_t x = 0; x < layer.size[0]; ++x) {
        if (theirs[x] > m_Values[first + x]) {
          m_Values[first + x] = theirs[x];
          m_Queue.push_back(first + x);
        }
      }
    });
    return !m_Queue.empty();
  }

  void Drain() {
    Work* const values = m_Values;
    const Work* const limits = m_Limits;
    for (std::vector<std::int64_t> current; !m_Queue.empty(); current.clear()) {
      current.swap(m_Queue);
      for (const std::int64_t pixel : current) {
        const auto spread = [&, value = values[pixel]](std::int64_t to) {
          if (const Work raised = std::min(value, limits[to]); raised > values[to]) {
            values[to] = raised;
            m_Queue.push_back(to);
          }
        };
        spread(pixel - 1);
        spread(pixel + 1);
        for (const std::int64_t offset : m_Later) {
          spread(pixel - offset);
          spread(pixel + offset);
        }
      }
    }
  }

  void Store(const Volume& output) const {
    ForEachRow(m_Box, [&](const Extent& row) {
      Work* const values = m_Values + m_Padded.Offset(row);
      std::for_each_n(values, m_Box.size[0], [&](Work& value) { value *= m_Sign; });
      m_Rows.store(&values, m_Box.size[0], output.format, output.At(row));
    });
  }

private:
  /// Takes in the neighbours that come before each pixel, or after it if the `side` is 1.
  void ScanRow(std::int64_t first, std::int64_t side) {
    const std::int64_t width = m_Box.size[0];
    Work* const values = m_Values + first;
    const Work* const limits = m_Limits + first;
    for (const std::int64_t offset : m_Later) {
      const Work* const others = values + side * offset;
      for (std::int64_t x = 0; x < width; ++x) {
        values[x] = std::max(values[x], std::min(others[x], limits[x]));
      }
    }
    Work last = -std::numeric_limits<Work>::infinity();
    for (std::int64_t x = side < 0 ? 0 : width - 1; x >= 0 && x < width; x -= side) {
      values[x] = last = std::max(values[x], std::min(last, limits[x]));
    }
  }

  /// Those of its pixels that could raise a later one.
  void EnqueueRow(std::int64_t first, std::vector<std::int32_t>& flags) {
    const std::int64_t width = m_Box.size[0];
    const Work* const values = m_Values + first;
    const Work* const limits = m_Limits + first;
    std::int32_t* const spreads = flags.data();
    std::fill_n(spreads, width, 0);
    for (std::size_t turn = 0; turn <= m_Later.size(); ++turn) {
      const std::int64_t offset = turn < m_Later.size() ? m_Later[turn] : 1;
      for (std::int64_t x = 0; x < width; ++x) {
        spreads[x] |= std::min(values[x], limits[x + offset]) > values[x + offset] ? 1 : 0;
      }
    }
    for (std::int64_t x = 0; x < width; ++x) {
      if (spreads[x] != 0) {
        m_Queue.push_back(first + x);
      }
    }
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  Box m_Box;
  int m_Axis;
  Work m_Sign;
  Box m_Padded;
  Volume m_Memory;
  Work* m_Values;
  Work* m_Limits;
  std::vector<std::int64_t> m_Later; ///< The offsets of the neighbours in later rows.
  std::vector<std::int64_t> m_Queue;
};

template <typename Work>
void Reconstruct(const Reconstruction& reconstruction, const Task& task, const Threads& threads) {
  constexpr std::int64_t kThinnest = 8;
  const int axis = task.box.size[2] > 1 ? 2 : 1;
  Extent limit = task.box.size;
  limit[axis] = std::max(DivideUp(limit[axis], threads.count), kThinnest);
  std::vector<Slab<Work>> slabs;
  for (const Box& box : Split(task.box, limit)) {
    slabs.emplace_back(reconstruction, box, axis);
  }
  const auto count = static_cast<std::int64_t>(slabs.size());
  const auto forEach = [&](const auto& visit) {
    ParallelFor(threads, count, [&](std::int64_t number, int /*thread*/) { visit(slabs[number], number); });
  };

  std::atomic<std::uint64_t> beyond = 0;
  forEach([&](Slab<Work>& slab, std::int64_t /*number*/) {
    beyond += slab.Load(task);
    slab.Scan();
  });
  for (std::atomic<bool> hasChanged = count > 1; hasChanged.exchange(false);) {
    forEach([&](Slab<Work>& slab, std::int64_t number) {
      for (const std::int64_t other : {number - 1, number + 1}) {
        if (other >= 0 && other < count && slab.Receive(slabs[other], other < number)) {
          hasChanged = true;
        }
      }
    });
    forEach([](Slab<Work>& slab, std::int64_t /*number*/) { slab.Drain(); });
  }
  forEach([&](const Slab<Work>& slab, std::int64_t /*number*/) { slab.Store(task.output); });
  AddToCounts({beyond, 0}, task.counts);
}

} // namespace

void Run(const Reconstruction& reconstruction, const Task& task, const Threads& threads) {
  (FitsFloat(task.output.format.type) ? Reconstruct<float> : Reconstruct<double>)(reconstruction, task,
                                                                                  threads);
}

} // namespace voxa::detail::cpu
