// The engines that run along whole lines, both ways.

#include <cmath>
#include <limits>

#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Tiles.h"
#include "Engines/recursion/Recursion.h"
#include "Engines/recursion/RecursionRows.h"

namespace voxa::detail::cpu {
namespace {

/// The lines that are filtered side by side, each as a column of a strip that stays in the cache.
constexpr std::int64_t kColumns = 128;
constexpr std::int64_t kTransposedColumns = 16;
constexpr std::int64_t kLongestShortRow = 12;

/// Each of these filters the first `count` columns of a strip in place.
template <typename Work>
class RecursionColumns {
public:
  RecursionColumns(const Recursion& recursion, std::int64_t length)
      : m_Recursion(recursion),
        m_Length(length),
        m_Scratch(2 * length * std::int64_t{kVectorBytes / sizeof(Work)}, 1) {}

  static Work InputScale() { return static_cast<Work>(Recursion::kInputScale); }

  void operator()(const RowBuffer<Work>& strip, std::int64_t count) const {
    std::get<RecurseFunction<Work>>(RecursionRows())(m_Recursion, strip[0], strip.Pitch(), m_Length, count,
                                                     m_Scratch[0]);
  }

private:
  const Recursion& m_Recursion;
  std::int64_t m_Length;
  RowBuffer<Work> m_Scratch;
};

template <typename Work>
class SplineColumns {
public:
  SplineColumns(const SplinePrefilter& filter, std::int64_t length)
      : m_Filter(filter), m_Length(length), m_Start(filter.StartOf(length)) {}

  Work InputScale() const { return static_cast<Work>(m_Filter.Gain()); }

  void operator()(const RowBuffer<Work>& strip, std::int64_t count) const {
    m_Filter.confinesNaN ? Filter<true>(strip, count) : Filter<false>(strip, count);
  }

private:
  template <bool ConfinesNaN>
  static Work FiniteOr(Work value, Work otherwise) {
    return !ConfinesNaN || std::abs(value) <= std::numeric_limits<Work>::max() ? value : otherwise;
  }

  template <bool ConfinesNaN>
  void Filter(const RowBuffer<Work>& strip, std::int64_t count) const {
    const auto pole = static_cast<Work>(m_Filter.pole);
    const auto flat = static_cast<Work>(1 / (1 - m_Filter.pole));
    const auto update = [&](std::int64_t row, std::int64_t from, const auto& function) {
      std::transform(strip[row], strip[row] + count, strip[from], strip[row], function);
    };
    Start<ConfinesNaN>(strip, count);
    const std::int64_t last = m_Length - 1;
    for (std::int64_t row = 1; row <= last; ++row) {
      update(row, row - 1,
             [=](Work own, Work before) { return FiniteOr<ConfinesNaN>(own + pole * before, own * flat); });
    }
    update(last, last - 1, [=](Work own, Work before) {
      return FiniteOr<ConfinesNaN>(pole / (pole * pole - 1) * (pole * before + own), own * (-pole * flat));
    });
    for (std::int64_t row = last - 1; row >= 0; --row) {
      update(row, row + 1, [=](Work own, Work after) {
        return FiniteOr<ConfinesNaN>(pole * (after - own), own * (-pole * flat));
      });
    }
  }

  /// Puts the forward recursion's first state in the first row.
  template <bool ConfinesNaN>
  void Start(const RowBuffer<Work>& strip, std::int64_t count) const {
    std::array<Work, kColumns> sums{};
    const Work* first = strip[0];
    std::copy_n(first, count, sums.begin());
    const auto add = [&](const Work* row, double weight) {
      for (std::int64_t i = 0; i < count; ++i) {
        sums[i] += static_cast<Work>(weight) * FiniteOr<ConfinesNaN>(row[i], first[i]);
      }
    };
    if (m_Start.last != 0) {
      add(strip[m_Length - 1], m_Start.last);
    }
    for (std::size_t i = 0; i < m_Start.following.size(); ++i) {
      add(strip[static_cast<std::int64_t>(i) + 1], m_Start.following[i]);
    }
    std::transform(sums.begin(), sums.begin() + count, strip[0],
                   [&](Work sum) { return sum / static_cast<Work>(m_Start.divisor); });
  }

  const SplinePrefilter& m_Filter;
  std::int64_t m_Length;
  SplinePrefilter::Start m_Start;
};

/// Whether rows are so short that a strip takes all that it has in a slice at once. They must follow each
/// other in memory.
bool JoinsRows(const Task& task) {
  return task.box.size[0] <= kLongestShortRow && HasWholeRows(task.inputs[0], task.box) &&
         HasWholeRows(task.output, task.box);
}

/// The largest part of a piece that a strip holds.
Extent StripSize(int axis, const Extent& piece, bool joinsRows) {
  Extent size = {std::min(kColumns, piece[0]), 1, 1};
  if (axis == 0) {
    size[1] = joinsRows ? kColumns : kTransposedColumns;
  } else if (joinsRows) {
    size[3 - axis] = std::min(kColumns / piece[0], piece[3 - axis]);
  }
  size[axis] = piece[axis];
  return size;
}

template <typename Work, template <typename> class Columns>
class LineWorker {
public:
  template <typename Parameters>
  LineWorker(const Parameters& engine, const Task& task, const Extent& largestPiece)
      : m_Axis(engine.axis),
        m_Input(task.inputs[0]),
        m_Output(task.output),
        m_Length(task.box.size[engine.axis]),
        m_JoinsRows(JoinsRows(task)),
        m_Size(StripSize(m_Axis, largestPiece, m_JoinsRows)),
        m_Strip(m_Size[0] * m_Size[1] * m_Size[2] / m_Length, RoundUp(m_Length, 4)),
        m_Lines(m_JoinsRows ? m_Size[0] * m_Size[1] : m_Length, m_Axis == 0 ? kTransposedColumns : 1),
        m_Writer(task, m_Length),
        m_Columns(engine, m_Length) {}

  void operator()(const Box& piece) const {
    for (std::int64_t z = piece.start[2]; z < piece.End(2); z += m_Size[2]) {
      for (std::int64_t y = piece.start[1]; y < piece.End(1); y += m_Size[1]) {
        for (std::int64_t x = piece.start[0]; x < piece.End(0); x += m_Size[0]) {
          const Box strip = Intersect({{x, y, z}, m_Size}, piece);
          if (m_JoinsRows && m_Axis != 2) {
            FilterShortRows(strip);
          } else {
            m_Axis == 0 ? FilterAlongRows(strip) : FilterAcrossRows(strip);
          }
        }
      }
    }
  }

private:
  void FilterShortRows(const Box& strip) const {
    const std::int64_t width = strip.size[0];
    const std::int64_t count = width * strip.size[1];
    const Extent steps = m_Axis == 0 ? Extent{m_Strip.Pitch(), 1, 0} : Extent{1, m_Strip.Pitch(), width};
    Work* const slice = m_Lines[0];
    const auto forEachPair = [&](std::int64_t z, const auto& visit) {
      for (std::int64_t x = 0; x < width; ++x) {
        Work* inStrip = m_Strip[0] + x * steps[0] + z * steps[2];
#pragma GCC unroll 4
        for (std::int64_t i = x; i < count; i += width, inStrip += steps[1]) {
          visit(slice[i], *inStrip);
        }
      }
    };
    const auto firstOf = [&](std::int64_t z) {
      return Extent{strip.start[0], strip.start[1], strip.start[2] + z};
    };
    for (std::int64_t z = 0; z < strip.size[2]; ++z) {
      m_Rows.load(m_Input.At(firstOf(z)), m_Input.format.type, count, m_Columns.InputScale(), slice);
      forEachPair(z, [](Work inSlice, Work& inStrip) { inStrip = inSlice; });
    }
    m_Columns(m_Strip, strip.Pixels() / m_Length);
    for (std::int64_t z = 0; z < strip.size[2]; ++z) {
      forEachPair(z, [](Work& inSlice, Work inStrip) { inSlice = inStrip; });
      m_Writer.WriteInCache(&slice, count, m_Output.At(firstOf(z)));
    }
  }

  void FilterAcrossRows(const Box& strip) const {
    const std::int64_t width = strip.Pixels() / m_Length;
    const auto firstOf = [&](std::int64_t i) {
      Extent index = strip.start;
      index[m_Axis] += i;
      return index;
    };
    constexpr std::int64_t kRowsAhead = 8; // These rows are short.
    for (std::int64_t i = 0; i < m_Length; ++i) {
      PrefetchRow(m_Input, firstOf(i + kRowsAhead), width);
      m_Rows.load(m_Input.At(firstOf(i)), m_Input.format.type, width, m_Columns.InputScale(), m_Strip[i]);
    }
    m_Columns(m_Strip, width);
    for (std::int64_t i = 0; i < m_Length; ++i) {
      PrefetchRow(m_Output, firstOf(i + kRowsAhead), width);
      const Work* row = m_Strip[i];
      m_Writer.WriteInCache(&row, width, m_Output.At(firstOf(i)));
    }
  }

  void FilterAlongRows(const Box& strip) const {
    const std::int64_t lines = strip.size[1];
    const auto firstOf = [&](std::int64_t line) {
      return Extent{strip.start[0], strip.start[1] + line, strip.start[2]};
    };
    for (std::int64_t line = 0; line < lines; ++line) {
      m_Rows.load(m_Input.At(firstOf(line)), m_Input.format.type, m_Length, m_Columns.InputScale(),
                  m_Lines[line]);
    }
    m_Rows.transpose(m_Lines[0], m_Lines.Pitch(), kTransposedColumns, m_Length, m_Strip[0], m_Strip.Pitch());
    m_Columns(m_Strip, lines);
    m_Rows.transpose(m_Strip[0], m_Strip.Pitch(), m_Length, lines, m_Lines[0], m_Lines.Pitch());
    for (std::int64_t line = 0; line < lines; ++line) {
      const Work* row = m_Lines[line];
      m_Writer.Write(&row, m_Length, m_Output.At(firstOf(line)));
    }
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  int m_Axis;
  const Volume& m_Input;
  const Volume& m_Output;
  std::int64_t m_Length;
  bool m_JoinsRows;
  Extent m_Size; ///< Of the box that the strip holds.
  RowBuffer<Work> m_Strip;
  RowBuffer<Work> m_Lines;
  RowWriter<Work> m_Writer;
  Columns<Work> m_Columns;
};

template <template <typename> class Columns, typename Parameters>
void RunAlongLines(const Parameters& engine, const Task& task, const Threads& threads) {
  // Threads share out the slowest axis that the lines do not run along.
  const int across = engine.axis != 2 && task.box.size[2] > 1 ? 2 : engine.axis != 1 ? 1 : 0;
  Extent limit = task.box.size;
  constexpr Extent kGrains = {kColumns / 2, kTransposedColumns, 1};
  limit[across] =
      RoundUp(DivideUp(limit[across], PiecesFor(threads.count)), engine.axis == 2 ? 1 : kGrains[across]);
  const std::vector<Box> pieces = Split(task.box, limit);
  if (engine.arithmetic == PixelType::Float32) {
    ForEachPiece<LineWorker<float, Columns>>(pieces, engine, task, threads);
  } else {
    ForEachPiece<LineWorker<double, Columns>>(pieces, engine, task, threads);
  }
}

} // namespace

void Run(const Recursion& recursion, const Task& task, const Threads& threads) {
  RunAlongLines<RecursionColumns>(recursion, task, threads);
}

void Run(const SplinePrefilter& filter, const Task& task, const Threads& threads) {
  RunAlongLines<SplineColumns>(filter, task, threads);
}

} // namespace voxa::detail::cpu
