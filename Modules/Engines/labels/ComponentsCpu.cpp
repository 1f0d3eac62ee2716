#include <numeric>

#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Tiles.h"
#include "Core/Counts.h"
#include "Engines/grid/Transposition.h"
#include "Engines/labels/Components.h"
#include "Engines/labels/RunRows.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cpu {
namespace {

/// Uninitialised, and from the idle memory.
template <typename T>
class Scratch {
public:
  explicit Scratch(std::int64_t count = 1)
      : m_Volume(AllocateHostVolume({PixelType::UInt8, sizeof(T)}, {{}, {count, 1, 1}})) {}
  T* operator+(std::int64_t place) const { return reinterpret_cast<T*>(m_Volume.host) + place; }
  T& operator[](std::int64_t place) const { return *(*this + place); }

private:
  Volume m_Volume;
};

/// Each thread has a band of rows, within which it joins the runs. One thread then joins the bands.
class Forest {
public:
  Forest(const ConnectedParts& parts, const Task& task, const Threads& threads)
      : m_Parts(parts),
        m_Task(task),
        m_Threads(threads),
        m_Size(task.box.size),
        m_Across(DivideUp(m_Size[0], kWordPixels)),
        m_Words(m_Across * m_Size[1] * m_Size[2]),
        m_Bands(std::min<std::int64_t>(threads.count, m_Size[1] * m_Size[2])) {}

  /// If the image is a transposed copy, `strides` are those of its axes in the original.
  void Run(const std::optional<Extent>& strides = std::nullopt) {
    ForEachBand([&](Band& band) { FindRuns(band); });
    std::uint32_t runs = 1; // The run 0 is none, so that each has one before it.
    for (Band& band : m_Bands) {
      band.firstRun = runs;
      band.endRun = runs += band.endRun;
    }
    m_Parents = Scratch<std::uint32_t>(runs);
    m_Values = Scratch<std::uint32_t>(runs);
    m_Values[0] = 0;
    ForEachBand([&](Band& band) { JoinWithin(band); });
    for (const Band& band : m_Bands) {
      for (std::int64_t row = band.first; row < std::min(band.end, band.first + m_Size[1] + 1); ++row) {
        JoinRow(row, 0, band.first);
      }
    }
    std::uint64_t count = 0;
    if (m_Parts.isMarked) {
      MarkRoots();
    } else {
      count = NumberRoots();
      AddToCounts({count}, m_Task.counts);
    }
    ForEachBand([&](const Band& band) { Inherit(band); });
    if (strides && count > 1) {
      Renumber(count, *strides);
    }
    ForEachBand([&](const Band& band) { Write(band); });
  }

private:
  struct Band {
    std::int64_t first = 0; ///< Of its rows.
    std::int64_t end = 0;
    std::uint32_t firstRun = 0;
    std::uint32_t endRun = 0;
    std::uint32_t roots = 0;
    std::vector<std::uint32_t> foreignMarks; ///< Marked roots that lie in earlier bands.
  };

  template <typename Visit>
  void ForEachBand(const Visit& visit) {
    const auto count = static_cast<std::int64_t>(m_Bands.size());
    ParallelFor(m_Threads, count, [&](std::int64_t number, int /*thread*/) {
      m_Bands[number].first = m_Size[1] * m_Size[2] * number / count;
      m_Bands[number].end = m_Size[1] * m_Size[2] * (number + 1) / count;
      visit(m_Bands[number]);
    });
  }

  Extent StartOf(std::int64_t row) const {
    const Extent& start = m_Task.box.start;
    return {start[0], start[1] + row % m_Size[1], start[2] + row / m_Size[1]};
  }

  void Pack(Bits which, std::int64_t row, std::vector<std::uint64_t>& bits) const {
    const Volume& input = m_Task.inputs[0];
    m_Rows.pack(which, input.At(StartOf(row)), input.format.type, m_Size[0], bits.data());
  }

  /// Leaves their count in `endRun`.
  void FindRuns(Band& band) const {
    std::vector<std::uint64_t> inside(m_Across);
    std::vector<std::uint64_t> breaks(m_Across, m_Parts.links[0] ? 0 : ~std::uint64_t{0});
    for (std::int64_t row = band.first; row < band.end; ++row) {
      Pack(Bits::NotZero, row, inside);
      if (m_Parts.isPerLabel && m_Parts.links[0]) {
        Pack(Bits::Changed, row, breaks);
      }
      RunWord* const words = m_Words + row * m_Across;
      for (std::int64_t word = 0; word < m_Across; ++word) {
        const std::uint64_t before = inside[word] << 1 | (word > 0 ? inside[word - 1] >> 63 : 0);
        words[word] = {inside[word], inside[word] & (~before | breaks[word]), 0};
      }
      band.endRun = m_Rows.number(words, m_Across, band.endRun);
    }
  }

  RunRow RowAt(std::int64_t row) const {
    return {m_Words + row * m_Across, m_Parts.isPerLabel ? m_Task.inputs[0].At(StartOf(row)) : nullptr};
  }

  /// With those of its earlier neighbours that are from `first` to before `end`.
  void JoinRow(std::int64_t row, std::int64_t first, std::int64_t end) const {
    for (const auto& [y, z] : m_Earlier) {
      const std::int64_t other = row + y + z * m_Size[1];
      const std::int64_t otherY = row % m_Size[1] + y;
      if (otherY >= 0 && otherY < m_Size[1] && other >= first && other < end) {
        m_Rows.join(RowAt(row), RowAt(other), m_Task.inputs[0].format.type, m_Across,
                    m_Parts.isFull && m_Parts.links[0], m_Parents + 0);
      }
    }
  }

  void JoinWithin(const Band& band) const {
    std::uint32_t* const parents = m_Parents + 0;
    std::uint32_t run = band.firstRun;
    for (std::int64_t row = band.first; row < band.end; ++row) {
      const std::uint32_t first = std::exchange(run, m_Rows.number(m_Words + row * m_Across, m_Across, run));
      std::iota(parents + first, parents + run, first);
      JoinRow(row, band.first, row);
    }
    for (run = band.firstRun; run < band.endRun; ++run) {
      parents[run] = parents[parents[run]];
    }
  }

  std::uint32_t RootOf(std::uint32_t run) const {
    while (m_Parents[run] != run) {
      run = m_Parents[run];
    }
    return run;
  }

  std::uint64_t NumberRoots() {
    const std::uint32_t* const parents = m_Parents + 0;
    std::uint32_t* const values = m_Values + 0;
    ForEachBand([&](Band& band) {
      std::uint32_t roots = 0;
      for (std::uint32_t run = band.firstRun, end = band.endRun; run < end; ++run) {
        roots += parents[run] == run ? 1 : 0;
      }
      band.roots = roots;
    });
    std::uint32_t total = 0;
    for (Band& band : m_Bands) {
      total += std::exchange(band.roots, total);
    }
    ForEachBand([&](const Band& band) {
      for (std::uint32_t run = band.firstRun, end = band.endRun, last = band.roots; run < end; ++run) {
        values[run] = last += parents[run] == run ? 1 : 0;
      }
    });
    return total;
  }

  /// Calls `visit` with the root of each run of the word that has one of these pixels.
  template <typename Visit>
  void ForEachRoot(const RunWord& word, std::uint64_t pixels, const Visit& visit) const {
    for (pixels &= word.inside; pixels != 0;) {
      const std::uint64_t upTo = pixels ^ (pixels - 1);
      visit(RootOf(word.before + static_cast<std::uint32_t>(hwy::PopCount(word.starts & upTo)) - 1));
      const std::uint64_t later = word.starts & ~upTo;
      pixels &= later | (0 - later); // From the next run on.
    }
  }

  void MarkWithin(Band& band) const {
    std::fill(m_Values + band.firstRun, m_Values + band.endRun, 0);
    std::vector<std::uint64_t> marks(m_Across);
    const std::array<bool, 3>& ends = m_Parts.marksEnds;
    const auto isEnd = [&](int axis, std::int64_t place) {
      return ends[axis] && (place == 0 || place == m_Size[axis] - 1);
    };
    for (std::int64_t row = band.first; row < band.end; ++row) {
      Pack(Bits::AboveOne, row, marks);
      if (isEnd(1, row % m_Size[1]) || isEnd(2, row / m_Size[1])) {
        std::fill(marks.begin(), marks.end(), ~std::uint64_t{0});
      } else if (ends[0]) {
        marks.front() |= 1;
        marks.back() |= std::uint64_t{1} << (m_Size[0] - 1) % kWordPixels;
      }
      for (std::int64_t word = 0; word < m_Across; ++word) {
        ForEachRoot(m_Words[row * m_Across + word], marks[word], [&](std::uint32_t root) {
          if (root >= band.firstRun) {
            m_Values[root] = 1;
          } else if (band.foreignMarks.empty() || band.foreignMarks.back() != root) {
            band.foreignMarks.push_back(root);
          }
        });
      }
    }
  }

  void MarkRoots() {
    ForEachBand([&](Band& band) { MarkWithin(band); });
    const auto mark = [&](std::uint32_t root) { m_Values[root] = 1; };
    for (const Band& band : m_Bands) {
      std::for_each(band.foreignMarks.begin(), band.foreignMarks.end(), mark);
    }
    for (const Extent& seed : m_Parts.seeds) {
      if (m_Task.box.Contains({seed, {1, 1, 1}})) {
        const std::int64_t x = seed[0] - m_Task.box.start[0];
        ForEachRoot(m_Words[m_Task.box.Offset(seed) / m_Size[0] * m_Across + x / kWordPixels],
                    std::uint64_t{1} << x % kWordPixels, mark);
      }
    }
  }

  /// Gives each run the value of its root, which no thread writes.
  void Inherit(const Band& band) const {
    const std::uint32_t* const parents = m_Parents + 0;
    std::uint32_t* const values = m_Values + 0;
    for (std::uint32_t run = band.firstRun, first = run, end = band.endRun; run < end; ++run) {
      if (const std::uint32_t parent = parents[run]; parent != run) {
        values[run] = values[parent >= first ? parent : RootOf(parent)];
      }
    }
  }

  /// Numbers the parts by their first pixels in a buffer with these strides.
  void Renumber(std::uint64_t count, const Extent& strides) {
    std::vector<std::uint32_t> firsts(count + 1, ConnectedParts::kMostPixels);
    const std::uint32_t* value = m_Values + 1;
    for (std::int64_t row = 0; row < m_Size[1] * m_Size[2]; ++row) {
      const std::int64_t offset = row % m_Size[1] * strides[1] + row / m_Size[1] * strides[2];
      for (std::int64_t word = 0; word < m_Across; ++word) {
        for (std::uint64_t starts = m_Words[row * m_Across + word].starts; starts != 0;
             starts &= starts - 1) {
          const auto x =
              word * kWordPixels + static_cast<std::int64_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(starts));
          std::uint32_t& first = firsts[*value++];
          first = std::min(first, static_cast<std::uint32_t>(offset + x * strides[0]));
        }
      }
    }

    // With a bit for each first pixel, a part's number is a count of bits.
    std::vector<RunWord> marks(DivideUp(m_Task.box.Pixels(), kWordPixels));
    const auto bitOf = [](std::uint32_t first) { return std::uint64_t{1} << first % kWordPixels; };
    std::for_each(firsts.begin() + 1, firsts.end(),
                  [&](std::uint32_t first) { marks[first / kWordPixels].starts |= bitOf(first); });
    m_Rows.number(marks.data(), static_cast<std::int64_t>(marks.size()), 1);
    ForEachBand([&](const Band& band) {
      std::for_each(m_Values + band.firstRun, m_Values + band.endRun, [&](std::uint32_t& number) {
        const std::uint32_t first = firsts[number];
        const RunWord& word = marks[first / kWordPixels];
        number = word.before + static_cast<std::uint32_t>(hwy::PopCount(word.starts & (bitOf(first) - 1)));
      });
    });
  }

  void Write(const Band& band) const {
    const RowBuffer<std::uint32_t> buffer(m_Across * kWordPixels, 1);
    const RowWriter<std::uint32_t> writer(m_Task, m_Size[0]);
    const std::uint32_t* const values = buffer[0];
    for (std::int64_t row = band.first; row < band.end; ++row) {
      m_Rows.paint(m_Words + row * m_Across, m_Across, m_Values + 0, buffer[0]);
      writer.Write(&values, m_Size[0], m_Task.output.At(StartOf(row)));
    }
    hwy::FlushStream();
  }

  const RunFunctions& m_Rows = RunRows();
  const ConnectedParts& m_Parts;
  const Task& m_Task;
  const Threads& m_Threads;
  const std::vector<std::array<int, 2>> m_Earlier = m_Parts.EarlierRows();
  Extent m_Size;
  std::int64_t m_Across; ///< The words of a row.
  Scratch<RunWord> m_Words;
  Scratch<std::uint32_t> m_Parents;
  Scratch<std::uint32_t> m_Values;
  std::vector<Band> m_Bands;
};

} // namespace

void Run(const ConnectedParts& parts, const Task& task, const Threads& threads) {
  if (task.box.Pixels() >= ConnectedParts::kMostPixels) {
    throw Error("the image has 2^32 pixels or more, which is too many to connect at once");
  }
  const std::optional<Transposition> order = Transposition::ForShortRows(task.box.size, 16);
  if (!order) {
    return Forest(parts, task, threads).Run();
  }
  ConnectedParts turned = parts;
  turned.links = order->Reordered(parts.links);
  turned.marksEnds = order->Reordered(parts.marksEnds);
  for (Extent& seed : turned.seeds) {
    seed = order->Reordered(seed);
  }
  RunTransposed(*order, task, {}, threads, [&](const Task& transposed) {
    Forest(turned, transposed, threads).Run(order->Reordered(task.box.Strides()));
  });
}

} // namespace voxa::detail::cpu
