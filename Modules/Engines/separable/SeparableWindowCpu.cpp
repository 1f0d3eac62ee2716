#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Tiles.h"
#include "Engines/separable/SeparableWindow.h"

namespace voxa::detail::cpu {
namespace {

template <typename Work>
class SeparableWorker {
public:
  SeparableWorker(const SeparableWindow& window, const Task& task, const Extent& largestTile)
      : m_Window(window),
        m_Task(task),
        m_Output(task, largestTile[0]),
        m_Input(task.inputs[0], largestTile, window.radius, window.border, window.inputScale),
        m_AlongZ(largestTile[0] + 2 * window.radius[0], 2 * window.radius[1] + 1),
        m_Scratch(largestTile[0] + 2 * window.radius[0], kScratchRows) {
    for (int axis = 0; axis < 3; ++axis) {
      m_Weights[axis].assign(window.weights[axis].begin(), window.weights[axis].end());
      m_Taps[axis].resize(2 * window.radius[axis] + 1);
    }
  }

  void operator()(const Box& tile) {
    const Extent& radius = m_Window.radius;
    const std::int64_t grownWidth = tile.size[0] + 2 * radius[0];
    m_DivisorsFor = 0;
    m_Input.Walk(tile, [&](std::int64_t row, std::int64_t z) {
      for (std::int64_t slice = 0; slice <= 2 * radius[2]; ++slice) {
        m_Taps[2][slice] = m_Input.Row(row, slice);
      }
      std::copy(m_Taps[1].begin() + 1, m_Taps[1].end(), m_Taps[1].begin());
      m_Taps[1].back() = SumAlong(2, grownWidth, m_AlongZ[row % (2 * radius[1] + 1)]);
      if (row >= 2 * radius[1]) {
        const Work* alongY = SumAlong(1, grownWidth, m_Scratch[kAlongY]);
        for (std::int64_t x = 0; x <= 2 * radius[0]; ++x) {
          m_Taps[0][x] = alongY + x;
        }
        Emit({tile.start[0], tile.start[1] + row - 2 * radius[1], z}, tile.size[0]);
      }
    });
  }

private:
  enum ScratchRow { kAlongY, kResult, kDivisors, kScratchRows };

  /// The sum of the axis's taps, which is in `out` unless there is only one.
  const Work* SumAlong(int axis, std::int64_t width, Work* out) const {
    if (m_Window.radius[axis] == 0) {
      return m_Taps[axis][0];
    }
    const Work* weights = m_Weights[axis].empty() ? nullptr : m_Weights[axis].data();
    m_Rows.sum(m_Taps[axis].data(), weights, m_Taps[axis].size(), width, out);
    if (m_Window.convertsBetweenAxes && axis != 0) {
      m_Rows.convert(out, width, m_Task.ResultType());
    }
    return out;
  }

  void Emit(const Extent& first, std::int64_t width) {
    Work* scratch = m_Scratch[kResult];
    const Work* result = SumAlong(0, width, scratch);
    if (m_Window.divisor) {
      if (result != scratch) {
        result = std::copy_n(result, width, scratch) - width;
      }
      m_Rows.divide(scratch, Divisors(first, width), width);
    }
    m_Output.Write(&result, width, m_Task.output.At(first));
  }

  /// One for each pixel of the row. Most rows of a tile have the same as the row before.
  const Work* Divisors(const Extent& first, std::int64_t width) {
    Work* divisors = m_Scratch[kDivisors];
    const double forRow = *m_Window.divisor * Counted(1, first[1]) * Counted(2, first[2]);
    if (forRow != m_DivisorsFor) {
      m_DivisorsFor = forRow;
      for (std::int64_t x = 0; x < width; ++x) {
        divisors[x] = static_cast<Work>(forRow * Counted(0, first[0] + x));
      }
    }
    return divisors;
  }

  double Counted(int axis, std::int64_t index) const {
    const std::int64_t radius = m_Window.countedRadius[axis];
    return static_cast<double>(std::min(index + radius + 1, m_Task.bounds.End(axis)) -
                               std::max(index - radius, m_Task.bounds.start[axis]));
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  const SeparableWindow& m_Window;
  const Task& m_Task;
  RowWriter<Work> m_Output;
  TileWindow<Work> m_Input;
  RowBuffer<Work> m_AlongZ;
  RowBuffer<Work> m_Scratch;
  std::array<std::vector<Work>, 3> m_Weights;
  std::array<std::vector<const Work*>, 3> m_Taps;
  double m_DivisorsFor = 0;
};

} // namespace

void Run(const SeparableWindow& window, const Task& task, const Threads& threads) {
  // Integer sums are exact in float up to 2^24, and so is the integer part of their rounded quotient.
  const double largestSum = LargestMagnitude(task.inputs[0].format.type) * WindowPixels(window.radius);
  const bool inFloat = window.arithmetic == PixelType::Float32 ||
                       (window.arithmetic == PixelType::Int32 && largestSum < 0x1p24);
  ForEachTile<SeparableWorker>(inFloat ? PixelType::Float32 : PixelType::Float64, window, task, threads);
}

} // namespace voxa::detail::cpu
