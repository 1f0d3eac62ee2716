#include "Engines/rank/SlidingHistogram.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numeric>

#include "Backends/CPU/Tiles.h"

namespace voxa::detail::cpu {
namespace {

/// Counts keys, and finds the middle one by walking blocks of them from where it last was.
class Histogram {
public:
  struct Change {
    std::int64_t x;
    std::int32_t times;
  };

  /// It must be empty.
  void Resize(std::size_t keys) {
    m_Shift = keys <= 256 ? 3 : keys <= 65536 ? 4 : 6;
    m_Blocks.resize(std::max(m_Blocks.size(), (keys >> m_Shift) + 1));
    m_Counts.resize(std::max(m_Counts.size(), keys));
    m_Block = 0;
  }

  /// Adds each of the columns of the rows so many times, or takes it away.
  template <std::size_t Columns>
  void Count(const std::vector<const std::uint32_t*>& rows, const std::array<Change, Columns> changes) {
    constexpr std::size_t kRowsAtOnce = 8 / Columns;
    std::size_t row = 0;
    for (; row + kRowsAtOnce <= rows.size(); row += kRowsAtOnce) {
      CountRows<kRowsAtOnce>(&rows[row], changes);
    }
    for (; row < rows.size(); ++row) {
      CountRows<1>(&rows[row], changes);
    }
  }

  /// The key that has `rank` before it.
  std::uint32_t Find(std::int64_t rank) {
    while (m_Below > rank) {
      m_Below -= m_Blocks[--m_Block];
    }
    while (m_Below + m_Blocks[m_Block] <= rank) {
      m_Below += m_Blocks[m_Block++];
    }
    auto key = static_cast<std::uint32_t>(m_Block << m_Shift);
    for (std::int64_t left = rank - m_Below - m_Counts[key]; left >= 0; left -= m_Counts[key]) {
      ++key;
    }
    return key;
  }

private:
  /// It loads all the keys first, since a load may have to wait until each store before it has its address.
  template <std::size_t Rows, std::size_t Columns>
  void CountRows(const std::uint32_t* const* rows, const std::array<Change, Columns>& changes) {
    std::array<std::uint32_t, Rows * Columns> keys; // NOLINT(*-member-init): it is written first.
    for (std::size_t i = 0; i < keys.size(); ++i) {
      keys[i] = rows[i / Columns][changes[i % Columns].x];
    }
    std::int32_t* const counts = m_Counts.data();
    std::int32_t* const blocks = m_Blocks.data();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const std::int32_t times = changes[i % Columns].times;
      const std::size_t block = keys[i] >> m_Shift;
      counts[keys[i]] += times;
      blocks[block] += times;
      m_Below += block < m_Block ? times : 0;
    }
  }

  std::vector<std::int32_t> m_Counts;
  std::vector<std::int32_t> m_Blocks;
  std::size_t m_Shift = 0;
  std::size_t m_Block = 0;
  std::int64_t m_Below = 0; ///< The keys in the blocks before m_Block.
};

/// An unsigned number that is ordered as the pixel is. NaN goes to either end.
template <typename Pixel>
auto OrderOf(Pixel pixel) {
  using Bits = std::conditional_t<sizeof(Pixel) == 8, std::uint64_t, std::uint32_t>;
  if constexpr (std::is_integral_v<Pixel>) {
    return static_cast<Bits>(std::int64_t{pixel} - std::numeric_limits<Pixel>::lowest());
  } else {
    constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
    Bits bits = 0;
    std::memcpy(&bits, &pixel, sizeof bits);
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
  }
}

template <typename Pixel>
class HistogramWorker {
public:
  HistogramWorker(const Rank& rank, const Task& task, const Extent& /*largestTile*/)
      : m_Radius(rank.radius), m_Task(task) {}

  void operator()(const Box& tile) {
    const Box around = Intersect(Grow(tile, m_Radius), m_Task.inputs[0].box);
    MakeKeys(around);
    ForEachRow(tile, [&](const Extent& first) { FilterRow(around, first, tile.size[0]); });
  }

private:
  /// Narrow pixels are their own keys. A wide one's is its place among the distinct values around the tile.
  void MakeKeys(const Box& around) {
    m_Pixels.clear();
    ForEachRow(around, [&](const Extent& first) {
      const auto* row = reinterpret_cast<const Pixel*>(m_Task.inputs[0].At(first));
      m_Pixels.insert(m_Pixels.end(), row, row + around.size[0]);
    });
    m_Keys.resize(m_Pixels.size());
    if constexpr (sizeof(Pixel) <= 2) {
      std::transform(m_Pixels.begin(), m_Pixels.end(), m_Keys.begin(), OrderOf<Pixel>);
      m_Histogram.Resize(std::size_t{1} << (8 * sizeof(Pixel)));
    } else {
      SortPlaces();
      m_Values.clear();
      for (const std::uint32_t place : m_Places) {
        if (m_Values.empty() || OrderOf(m_Values.back()) != OrderOf(m_Pixels[place])) {
          m_Values.push_back(m_Pixels[place]);
        }
        m_Keys[place] = m_Values.size() - 1;
      }
      m_Histogram.Resize(m_Values.size());
    }
  }

  /// A radix sort, which borrows m_Keys.
  void SortPlaces() {
    constexpr std::size_t kDigitBits = 11;
    m_Places.resize(m_Pixels.size());
    std::iota(m_Places.begin(), m_Places.end(), 0);
    for (std::size_t shift = 0; shift < 8 * sizeof(Pixel); shift += kDigitBits) {
      const auto digit = [&](Pixel pixel) { return OrderOf(pixel) >> shift & ((1 << kDigitBits) - 1); };
      std::array<std::uint32_t, (1 << kDigitBits) + 1> starts{};
      for (const Pixel pixel : m_Pixels) {
        ++starts[digit(pixel) + 1];
      }
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      for (const std::uint32_t place : m_Places) {
        m_Keys[starts[digit(m_Pixels[place])]++] = place;
      }
      m_Places.swap(m_Keys);
    }
  }

  void FilterRow(const Box& around, const Extent& first, std::int64_t width) {
    const auto inside = [&](int axis, std::int64_t offset) {
      return std::clamp(first[axis] + offset, around.start[axis], around.End(axis) - 1);
    };
    m_Rows.clear();
    for (std::int64_t z = -m_Radius[2]; z <= m_Radius[2]; ++z) {
      for (std::int64_t y = -m_Radius[1]; y <= m_Radius[1]; ++y) {
        m_Rows.push_back(&m_Keys[around.Offset({around.start[0], inside(1, y), inside(2, z)})]);
      }
    }
    const auto column = [&](std::int64_t x) { return inside(0, x) - around.start[0]; };
    // An edge column stands for all those beyond it.
    const auto countWindow = [&](std::int64_t centre, std::int32_t sign) {
      for (std::int64_t x = centre - m_Radius[0], end = centre + m_Radius[0] + 1; x < end;) {
        Histogram::Change change{column(x), 0};
        for (; x < end && column(x) == change.x; ++x) {
          change.times += sign;
        }
        m_Histogram.Count<1>(m_Rows, {change});
      }
    };
    const auto rank = static_cast<std::int64_t>(WindowPixels(m_Radius)) / 2;
    auto* output = reinterpret_cast<Pixel*>(m_Task.output.At(first));
    countWindow(0, 1);
    for (std::int64_t x = 0; x < width; ++x) {
      if (x > 0) {
        m_Histogram.Count<2>(m_Rows, {{{column(x + m_Radius[0]), 1}, {column(x - 1 - m_Radius[0]), -1}}});
      }
      const std::uint32_t key = m_Histogram.Find(rank);
      output[x] =
          sizeof(Pixel) <= 2 ? static_cast<Pixel>(key + std::numeric_limits<Pixel>::lowest()) : m_Values[key];
    }
    countWindow(width - 1, -1);
  }

  Extent m_Radius;
  const Task& m_Task;
  std::vector<Pixel> m_Pixels;
  std::vector<std::uint32_t> m_Keys;
  std::vector<std::uint32_t> m_Places;
  std::vector<Pixel> m_Values;
  std::vector<const std::uint32_t*> m_Rows;
  Histogram m_Histogram;
};

} // namespace

void RunSlidingHistogram(const Rank& rank, const Task& task, const Threads& threads) {
  // Tiles are several windows across, so that little of the sorting is halo; but every thread needs one.
  const Extent& radius = rank.radius;
  Extent limit = {32 + 16 * radius[0], 8 + 4 * radius[1], 1 + 6 * radius[2]};
  for (int axis = 2;
       Split(task.box, limit).size() < static_cast<std::size_t>(threads.count) && limit[1] + limit[2] > 2;
       axis = 3 - axis) {
    limit[axis] = DivideUp(std::min(limit[axis], task.box.size[axis]), 2);
  }
  VisitPixelType(task.inputs[0].format.type, [&](auto zero) {
    ForEachPiece<HistogramWorker<decltype(zero)>>(Split(task.box, limit), rank, task, threads);
  });
}

} // namespace voxa::detail::cpu
