#include <hwy/cache_control.h>

#include "CpuEngines.h"
#include "Tiles.h"

namespace voxa::detail::cpu {
namespace {

/// The lines that are filtered side by side, each as a column of a strip that stays in the cache.
constexpr std::int64_t kColumns = 128;
constexpr std::int64_t kTransposedColumns = 16;

template <typename Work>
class RecursionWorker {
public:
  RecursionWorker(const Recursion& recursion, const Task& task, const Extent& largestPiece)
      : m_Recursion(recursion),
        m_Input(task.inputs[0]),
        m_Output(task.output),
        m_Length(task.box.size[recursion.axis]),
        m_Strip(recursion.axis == 0 ? kTransposedColumns : std::min(kColumns, largestPiece[0]), m_Length),
        m_Lines(m_Length, recursion.axis == 0 ? kTransposedColumns : 0),
        m_Scratch(2 * m_Length * std::int64_t{kVectorBytes / sizeof(Work)}, 1) {}

  void operator()(const Box& piece) const {
    Extent limit = {kColumns, 1, 1};
    limit[m_Recursion.axis] = m_Length;
    limit[1] = m_Recursion.axis == 0 ? kTransposedColumns : limit[1];
    for (std::int64_t z = piece.start[2]; z < piece.End(2); z += limit[2]) {
      for (std::int64_t y = piece.start[1]; y < piece.End(1); y += limit[1]) {
        for (std::int64_t x = piece.start[0]; x < piece.End(0); x += limit[0]) {
          const Box strip = Intersect({{x, y, z}, limit}, piece);
          m_Recursion.axis == 0 ? FilterAlongRows(strip) : FilterAcrossRows(strip);
        }
      }
    }
  }

private:
  static constexpr auto kScale = static_cast<Work>(Recursion::kInputScale);

  void FilterAcrossRows(const Box& strip) const {
    const std::int64_t width = strip.size[0];
    const auto rowAt = [&](const Volume& volume, std::int64_t i) {
      Extent index = strip.start;
      index[m_Recursion.axis] += std::min(i, m_Length - 1);
      return volume.At(index);
    };
    // The rows lie too far apart for the hardware to see the next one coming.
    const auto prefetch = [&](const Volume& volume, std::int64_t i) {
      const std::byte* row = rowAt(volume, i + 4);
      for (std::size_t at = 0; at < width * volume.format.Bytes(); at += kVectorBytes) {
        hwy::Prefetch(row + at);
      }
    };
    for (std::int64_t i = 0; i < m_Length; ++i) {
      prefetch(m_Input, i);
      m_Rows.load(rowAt(m_Input, i), m_Input.format.type, width, kScale, m_Strip[i]);
    }
    m_Rows.recurse(m_Recursion, m_Strip[0], m_Strip.Pitch(), m_Length, width, m_Scratch[0]);
    for (std::int64_t i = 0; i < m_Length; ++i) {
      prefetch(m_Output, i);
      const Work* row = m_Strip[i];
      m_Rows.store(&row, width, m_Output.format, rowAt(m_Output, i));
    }
  }

  void FilterAlongRows(const Box& strip) const {
    const std::int64_t lines = strip.size[1];
    const auto firstOf = [&](std::int64_t line) {
      return Extent{strip.start[0], strip.start[1] + line, strip.start[2]};
    };
    for (std::int64_t line = 0; line < lines; ++line) {
      m_Rows.load(m_Input.At(firstOf(line)), m_Input.format.type, m_Length, kScale, m_Lines[line]);
    }
    ForEachCell([](Work& inStrip, Work inLine) { inStrip = inLine; });
    m_Rows.recurse(m_Recursion, m_Strip[0], m_Strip.Pitch(), m_Length, lines, m_Scratch[0]);
    ForEachCell([](Work inStrip, Work& inLine) { inLine = inStrip; });
    for (std::int64_t line = 0; line < lines; ++line) {
      const Work* row = m_Lines[line];
      m_Rows.store(&row, m_Length, m_Output.format, m_Output.At(firstOf(line)));
    }
  }

  template <typename Visit>
  void ForEachCell(const Visit& visit) const {
    for (std::int64_t i = 0; i < m_Length; ++i) {
      for (std::int64_t line = 0; line < kTransposedColumns; ++line) {
        visit(m_Strip[i][line], m_Lines[line][i]);
      }
    }
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  const Recursion& m_Recursion;
  const Volume& m_Input;
  const Volume& m_Output;
  std::int64_t m_Length;
  RowBuffer<Work> m_Strip;
  RowBuffer<Work> m_Lines;
  RowBuffer<Work> m_Scratch;
};

} // namespace

void Run(const Recursion& recursion, const Task& task, const Threads& threads) {
  // Threads share out the slowest axis that the lines do not run along.
  const int across = recursion.axis != 2 && task.box.size[2] > 1 ? 2 : recursion.axis != 1 ? 1 : 0;
  Extent limit = task.box.size;
  limit[across] = DivideUp(limit[across], threads.count == 1 ? 1 : 2 * threads.count);
  const std::vector<Box> pieces = Split(task.box, limit);
  if (recursion.arithmetic == PixelType::Float32) {
    ForEachPiece<RecursionWorker<float>>(pieces, recursion, task, threads);
  } else {
    ForEachPiece<RecursionWorker<double>>(pieces, recursion, task, threads);
  }
}

} // namespace voxa::detail::cpu
