#include "Engines/morphology/FlatExtremum.h"

#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/Picker.h"

namespace voxa::detail::cpu {
namespace {

Extent LargestTile(const Extent& reach, const Task& task) {
  constexpr std::int64_t kRowBytes = 2 << 10;
  constexpr std::int64_t kSliceBytes = 4 << 10;
  const auto bytes = static_cast<std::int64_t>(task.output.format.Bytes());
  const std::int64_t width = std::min(task.box.size[0], std::max(kRowBytes / bytes, 4 * reach[0]));
  const std::int64_t height = std::max(DivideUp(kSliceBytes, bytes * (width + 2 * reach[0])), 4 * reach[1]);
  return {width, std::min(height, task.box.size[1]), std::max<std::int64_t>(32, 4 * reach[2])};
}

std::int64_t GrownSlicePixels(const Extent& tile, const Extent& reach) {
  return (tile[0] + 2 * reach[0]) * (tile[1] + 2 * reach[1]);
}

template <typename Pixel>
class FlatWorker {
public:
  FlatWorker(const FlatExtremum& extremum, const Task& task, const Extent& largestTile)
      : m_Extremum(extremum),
        m_Reach(extremum.reach),
        m_Task(task),
        m_Picker{extremum.isGreatest, ConvertPixel<Pixel>(extremum.boundary)},
        m_Ring((2 * m_Reach[2] + 1) * extremum.runs.size()),
        m_Slices(GrownSlicePixels(largestTile, m_Reach), static_cast<std::int64_t>(m_Ring.size()) + 2) {}

  void operator()(const Box& tile) {
    const Box grown = Grow(tile, m_Reach);
    const std::size_t runs = m_Extremum.runs.size();
    std::fill(m_Slices[kOutside], m_Slices[kOutside + 1], m_Picker.boundary);
    for (std::size_t first = 0; first < m_Ring.size(); first += runs) {
      std::fill(Room(first), Room(first + 1), m_Picker.boundary);
    }
    for (std::int64_t z = grown.start[2]; z < grown.End(2); ++z) {
      std::rotate(m_Ring.begin(), m_Ring.begin() + runs, m_Ring.end());
      FindRuns(SliceOf(grown, z), (z - grown.start[2]) * runs % m_Ring.size());
      if (z - m_Reach[2] >= tile.start[2]) {
        FilterSlice(SliceOf(tile, z - m_Reach[2]), grown.size[0]);
      }
    }
  }

private:
  enum Slice : std::uint8_t { kResult, kOutside, kFirstRoom };

  Pixel* Room(std::size_t number) const { return m_Slices[kFirstRoom + static_cast<std::int64_t>(number)]; }

  static Box SliceOf(const Box& box, std::int64_t z) {
    return {{box.start[0], box.start[1], z}, {box.size[0], box.size[1], 1}};
  }

  /// Where the pixels are, which is in `copy` unless the input has them in this order or has none.
  const Pixel* Load(const Box& wanted, Pixel* copy) const {
    const Volume& input = m_Task.inputs[0];
    const Box inside = Intersect(wanted, input.box);
    if (inside.IsEmpty()) {
      return m_Slices[kOutside];
    }
    const Pixel* row = PixelsAt<Pixel>(input, inside.start);
    if (inside == wanted && HasWholeRows(input, inside)) {
      return row;
    }
    Pixel* to = copy + wanted.Offset(inside.start);
    for (std::int64_t y = 0; y < inside.size[1]; ++y, row += input.box.size[0], to += wanted.size[0]) {
      std::copy_n(row, inside.size[0], to);
    }
    return copy;
  }

  /// Puts a slice at the end of the ring, with the rooms from `room` on.
  void FindRuns(const Box& slice, std::size_t room) {
    const std::vector<std::int64_t>& runs = m_Extremum.runs;
    const Pixel** const found = &m_Ring[m_Ring.size() - runs.size()];
    found[0] = Load(slice, Room(room)) + m_Reach[0];
    for (std::size_t run = 1; run < runs.size(); ++run) {
      m_Picker.Lengthen(found[0], found[run - 1], runs[run - 1], runs[run], slice.Pixels() - 2 * m_Reach[0],
                        m_Taps, Room(room + run));
      found[run] = Room(room + run);
    }
  }

  void FilterSlice(const Box& slice, std::int64_t pitch) {
    m_Taps.clear();
    m_Taps.reserve(m_Extremum.taps.size());
    for (const auto& [centre, run] : m_Extremum.taps) {
      m_Taps.push_back(m_Ring[(m_Reach[2] + centre[2]) * m_Extremum.runs.size() + run] +
                       (m_Reach[1] + centre[1]) * pitch + centre[0]);
    }
    const std::int64_t width = slice.size[0];
    const std::int64_t count = (slice.size[1] - 1) * pitch + width;
    const bool hasSecond = m_Task.inputs.size() > 1;
    if (pitch == width && HasWholeRows(m_Task.output, slice) && !hasSecond) {
      return m_Picker.Take(m_Taps.data(), m_Taps.size(), count, PixelsAt<Pixel>(m_Task.output, slice.start));
    }
    Pixel* result = m_Slices[kResult];
    m_Picker.Take(m_Taps.data(), m_Taps.size(), count, result);
    ForEachRow(slice, [&](const Extent& first) {
      auto* const out = PixelsAt<Pixel>(m_Task.output, first);
      if (hasSecond) {
        const std::array<const Pixel*, 2> both = {PixelsAt<Pixel>(m_Task.inputs[1], first), result};
        m_Picker.Take(both.data(), both.size(), width, out);
      } else {
        std::copy_n(result, width, out);
      }
      result += pitch;
    });
  }

  const FlatExtremum& m_Extremum;
  Extent m_Reach;
  const Task& m_Task;
  Picker<Pixel> m_Picker;
  /// For the slices in reach, the oldest first, the extremes of each kind of run, from the first x of the
  /// tile.
  std::vector<const Pixel*> m_Ring;
  RowBuffer<Pixel> m_Slices;
  std::vector<const Pixel*> m_Taps;
};

} // namespace

bool HasShortRows(const Task& task) {
  constexpr std::size_t kLongestShortRowBytes = 256;
  return task.box.size[0] * task.output.format.Bytes() <= kLongestShortRowBytes;
}

bool FlatExtremum::Fits(const Task& task) const {
  constexpr double kMostBytes = 8 << 20;
  const auto slices = static_cast<double>((2 * reach[2] + 1) * runs.size());
  const auto pixels = static_cast<double>(GrownSlicePixels(LargestTile(reach, task), reach));
  return slices * pixels * static_cast<double>(task.output.format.Bytes()) <= kMostBytes;
}

void Run(const FlatExtremum& extremum, const Task& task, const Threads& threads) {
  const std::vector<Box> tiles = Split(task.box, LargestTile(extremum.reach, task));
  VisitPixelType(task.output.format.type, [&](auto zero) {
    ForEachPiece<FlatWorker<decltype(zero)>>(tiles, extremum, task, threads);
  });
}

} // namespace voxa::detail::cpu
