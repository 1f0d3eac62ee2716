#include <set>

#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/FlatExtremum.h"
#include "Engines/morphology/Picker.h"
#include "Engines/morphology/RoundExtremum.h"

namespace voxa::detail::cpu {
namespace {

/// Those of the shape's rows in rising order, from 0.
std::vector<std::int64_t> ReachesOf(const RoundShape& shape) {
  std::set<std::int64_t> reaches(shape.reaches.begin(), shape.reaches.end());
  reaches.insert(0);
  return {reaches.find(0), reaches.end()};
}

/// Takes the input row by row: first the extremes of its runs, then their share in each output slice.
template <typename Pixel>
class RoundWorker {
public:
  RoundWorker(const RoundExtremum& extremum, const Task& task, const Extent& largestTile)
      : m_Shape(extremum.shape),
        m_Radius(m_Shape.radius),
        m_Task(task),
        m_Picker{extremum.isGreatest, ConvertPixel<Pixel>(extremum.boundary)},
        m_Planes(2 * m_Radius[2] + 1),
        m_Reaches(ReachesOf(m_Shape)),
        m_Runs(largestTile[0] + 2 * m_Radius[0],
               (2 * m_Radius[1] + 1) * static_cast<std::int64_t>(m_Reaches.size())),
        m_Ring(2 * m_Radius[1] + 1) {
    for (std::size_t row = 0; row < m_Ring.size(); ++row) {
      m_Ring[row] = m_Runs[static_cast<std::int64_t>(row * m_Reaches.size())];
    }
    for (std::size_t row = 0; row < m_Shape.reaches.size(); ++row) {
      if (const std::int64_t reach = m_Shape.reaches[row]; reach >= 0) {
        const auto number = std::find(m_Reaches.begin(), m_Reaches.end(), reach) - m_Reaches.begin();
        m_Planes[row / m_Ring.size()].push_back({row % m_Ring.size(), Place(number)});
      }
    }
  }

  void operator()(const Box& tile) {
    const Box grown = Grow(tile, m_Radius);
    ForEachRow(grown, [&](const Extent& first) {
      std::rotate(m_Ring.begin(), m_Ring.begin() + 1, m_Ring.end());
      FindRuns({first, {grown.size[0], 1, 1}}, m_Ring.back());
      const std::int64_t y = first[1] - m_Radius[1];
      const std::int64_t end =
          y < tile.start[1] ? tile.start[2] : std::min(first[2] + m_Radius[2] + 1, tile.End(2));
      for (std::int64_t z = std::max(first[2] - m_Radius[2], tile.start[2]); z < end; ++z) {
        AddPlane({{tile.start[0], y, z}, {tile.size[0], 1, 1}}, first[2] - z + m_Radius[2]);
      }
    });
  }

private:
  struct Tap {
    std::size_t row; ///< Of the ring.
    std::int64_t place;
  };

  /// Where a row of the ring has the runs of one of m_Reaches. The first are the pixels, which have their
  /// halo.
  std::int64_t Place(std::size_t number) const {
    return number == 0 ? m_Radius[0] : static_cast<std::int64_t>(number) * m_Runs.Pitch();
  }

  void FindRuns(const Box& wanted, Pixel* runs) {
    PrefetchAhead(m_Task.inputs[0], wanted.start, wanted.size[0]);
    m_Picker.Load(m_Task.inputs[0], wanted, runs);
    const Pixel* centre = runs + Place(0);
    for (std::size_t number = 1; number < m_Reaches.size(); ++number) {
      m_Picker.Lengthen(centre, runs + Place(number - 1), m_Reaches[number - 1], m_Reaches[number],
                        wanted.size[0] - 2 * m_Radius[0], m_Taps, runs + Place(number));
    }
  }

  /// Gives a row of the output what one of the shape's planes finds in the runs in hand.
  void AddPlane(const Box& row, std::int64_t plane) {
    m_Taps.resize(m_Planes[plane].size());
    std::transform(m_Planes[plane].begin(), m_Planes[plane].end(), m_Taps.begin(),
                   [&](const Tap& tap) { return m_Ring[tap.row] + tap.place; });
    auto* const out = PixelsAt<Pixel>(m_Task.output, row.start);
    plane == 0 ? m_Picker.Take(m_Taps.data(), m_Taps.size(), row.size[0], out)
               : m_Picker.Fold(m_Taps.data(), m_Taps.size(), row.size[0], out);
  }

  const RoundShape& m_Shape;
  Extent m_Radius;
  const Task& m_Task;
  Picker<Pixel> m_Picker;
  std::vector<std::vector<Tap>> m_Planes;
  std::vector<std::int64_t> m_Reaches;
  RowBuffer<Pixel> m_Runs;
  std::vector<Pixel*> m_Ring; ///< The runs of the last rows, the oldest first.
  std::vector<const Pixel*> m_Taps;
};

FlatExtremum Flattened(const RoundExtremum& extremum) {
  const RoundShape& shape = extremum.shape;
  FlatExtremum flat{extremum.isGreatest, extremum.boundary, shape.radius, {}, ReachesOf(shape)};
  ForEachRow(Grow({{}, {1, 1, 1}}, {0, shape.radius[1], shape.radius[2]}), [&](const Extent& row) {
    const auto run = std::find(flat.runs.begin(), flat.runs.end(), shape.Reach(row[1], row[2]));
    if (run != flat.runs.end()) {
      flat.taps.push_back({row, static_cast<std::size_t>(run - flat.runs.begin())});
    }
  });
  return flat;
}

} // namespace

void Run(const RoundExtremum& extremum, const Task& task, const Threads& threads) {
  if (HasShortRows(task)) {
    if (const FlatExtremum flat = Flattened(extremum); flat.Fits(task)) {
      return Run(flat, task, threads);
    }
  }
  const auto [x, y, z] = extremum.shape.radius;
  // The runs of the rows in reach should stay in the nearest cache.
  const auto width = static_cast<std::int64_t>((z == 0 && y <= 2 ? 8192 : 2048) / task.output.format.Bytes());
  const std::vector<Box> tiles = Split(task.box, {width, std::max<std::int64_t>(z == 0 ? 64 : 32, 4 * y),
                                                  z == 0 ? 1 : std::max<std::int64_t>(32, 4 * z)});
  VisitPixelType(task.output.format.type, [&](auto zero) {
    ForEachPiece<RoundWorker<decltype(zero)>>(tiles, extremum, task, threads);
  });
}

} // namespace voxa::detail::cpu
