#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/Picker.h"
#include "Engines/morphology/RoundExtremum.h"

namespace voxa::detail::cpu {
namespace {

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
        m_Runs(largestTile[0] + 2 * m_Radius[0], (2 * m_Radius[1] + 1) * (m_Radius[0] + 1)),
        m_Ring(2 * m_Radius[1] + 1) {
    for (std::size_t row = 0; row < m_Ring.size(); ++row) {
      m_Ring[row] = m_Runs[static_cast<std::int64_t>(row) * (m_Radius[0] + 1)];
    }
    for (std::size_t row = 0; row < m_Shape.reaches.size(); ++row) {
      if (const std::int64_t reach = m_Shape.reaches[row]; reach >= 0) {
        m_Planes[row / m_Ring.size()].push_back({row % m_Ring.size(), Place(reach)});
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

  /// Where a row of the ring has the runs of this reach. Those of 0 are the pixels, which have their halo.
  std::int64_t Place(std::int64_t reach) const { return reach == 0 ? m_Radius[0] : reach * m_Runs.Pitch(); }

  void FindRuns(const Box& wanted, Pixel* runs) const {
    m_Picker.Load(m_Task.inputs[0], wanted, runs);
    const Pixel* centre = runs + Place(0);
    for (std::int64_t reach = 1; reach <= m_Radius[0]; ++reach) {
      const std::array<const Pixel*, 3> taps = {runs + Place(reach - 1), centre - reach, centre + reach};
      m_Picker.Take(taps.data(), taps.size(), wanted.size[0] - 2 * m_Radius[0], runs + Place(reach));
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
  RowBuffer<Pixel> m_Runs;
  std::vector<Pixel*> m_Ring; ///< The runs of the last rows, the oldest first.
  std::vector<const Pixel*> m_Taps;
};

} // namespace

void Run(const RoundExtremum& extremum, const Task& task, const Threads& threads) {
  const auto [x, y, z] = extremum.shape.radius;
  const auto width = static_cast<std::int64_t>((z == 0 ? 8192 : 2048) / task.output.format.Bytes());
  const std::vector<Box> tiles = Split(
      task.box, {width, std::max<std::int64_t>(32, 4 * y), z == 0 ? 1 : std::max<std::int64_t>(32, 4 * z)});
  VisitPixelType(task.output.format.type, [&](auto zero) {
    ForEachPiece<RoundWorker<decltype(zero)>>(tiles, extremum, task, threads);
  });
}

} // namespace voxa::detail::cpu
