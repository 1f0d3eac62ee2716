#include "Backends/CPU/Tiles.h"
#include "Engines/bilateral/RangeWeighted.h"
#include "Engines/bilateral/RangeWeightedRows.h"

namespace voxa::detail::cpu {
namespace {

/// The rows are in double whatever the arithmetic, since the table's index needs that.
class RangeWorker {
public:
  RangeWorker(const RangeWeighted& window, const Task& task, const Extent& largestTile)
      : m_Window(window),
        m_Output(task.output),
        m_Input(task.inputs[0],
                {RoundUp(largestTile[0], kVectorBytes / sizeof(float)), largestTile[1], largestTile[2]},
                window.radius, Border::Clamp, 1),
        m_Result(largestTile[0], 1) {}

  void operator()(const Box& tile) {
    const Extent& radius = m_Window.radius;
    m_Input.Walk(tile, [&](std::int64_t row, std::int64_t z) {
      const std::int64_t top = row - 2 * radius[1];
      if (top < 0) {
        return;
      }
      m_Lines.clear();
      for (std::int64_t slice = 0; slice <= 2 * radius[2]; ++slice) {
        for (std::int64_t line = top; line <= row; ++line) {
          m_Lines.push_back(m_Input.Row(line, slice));
        }
      }
      RangeWeightedRows().average(m_Window, m_Lines.data(), tile.size[0], m_Result[0]);
      const double* result = m_Result[0];
      Rows<double>().store(&result, tile.size[0], m_Output.format,
                           m_Output.At({tile.start[0], tile.start[1] + top, z}));
    });
  }

private:
  const RangeWeighted& m_Window;
  const Volume& m_Output;
  TileWindow<double> m_Input;
  RowBuffer<double> m_Result;
  std::vector<const double*> m_Lines;
};

} // namespace

void Run(const RangeWeighted& window, const Task& task, const Threads& threads) {
  // Loading a halo costs little beside the sums, so tiles may be as thin as it takes to share out the work.
  Extent limit = {256, 8 + 2 * window.radius[1], 1 + 4 * window.radius[2]};
  for (int axis = 2; axis >= 0; --axis) {
    while (limit[axis] > (axis == 0 ? 16 : 1) &&
           Split(task.box, limit).size() < std::size_t{4} * threads.count) {
      limit[axis] /= 2;
    }
  }
  ForEachPiece<RangeWorker>(Split(task.box, limit), window, task, threads);
}

} // namespace voxa::detail::cpu
