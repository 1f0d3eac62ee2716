#include <cmath>
#include <functional>
#include <limits>

#include "CpuEngines.h"
#include "Tiles.h"

namespace voxa::detail::cpu {
namespace {

template <typename Real>
class BorderWorker {
public:
  BorderWorker(const BorderDistance& distance, const Task& task, const Extent& largestBand)
      : m_Distance(distance),
        m_Task(task),
        m_Marks(largestBand[0], (largestBand[1] + 2) * (largestBand[2] + 2)),
        m_IsNear(largestBand[0] + 2),
        m_Gaps(largestBand[0]) {}

  void operator()(const Box& band) {
    m_Marked = Intersect(Grow(band, {0, 1, 1}), m_Task.inputs[0].box);
    ForEachRow(m_Marked, [&](const Extent& first) { MarkBackground(first); });
    ForEachRow(band, [&](const Extent& first) { FilterRow(first); });
  }

private:
  std::uint8_t* MarksOf(const Extent& row) const {
    return m_Marks[(row[2] - m_Marked.start[2]) * m_Marked.size[1] + row[1] - m_Marked.start[1]];
  }

  void FilterRow(const Extent& first) {
    const auto width = static_cast<std::int64_t>(m_Gaps.size());
    std::fill(m_IsNear.begin(), m_IsNear.end(), 0);
    ForEachRow(Intersect(Grow({first, {1, 1, 1}}, {0, 1, 1}), m_Marked), [&](const Extent& neighbour) {
      const std::uint8_t* marks = MarksOf(neighbour);
      std::transform(marks, marks + width, &m_IsNear[1], &m_IsNear[1], std::bit_or());
    });

    const std::uint8_t* isBackground = MarksOf(first);
    const std::uint8_t* isNear = m_IsNear.data();
    std::int32_t* gaps = m_Gaps.data();
    constexpr std::int32_t kFar = 1 << 30;
    std::int32_t gap = kFar;
    for (std::int64_t x = 0; x < width; ++x) {
      gaps[x] = gap = (isNear[x] | isNear[x + 1] | isNear[x + 2]) > isBackground[x] ? 0 : gap + 1;
    }
    for (std::int64_t x = width - 1; x >= 0; --x) {
      gaps[x] = gap = std::min(gaps[x], gap + 1);
    }
    auto* out = reinterpret_cast<Real*>(m_Task.output.At(first));
    const auto spacing = static_cast<Real>(m_Distance.spacing);
    for (std::int64_t x = 0; x < width; ++x) {
      const Real length = static_cast<Real>(gaps[x]) * spacing;
      const Real squared = gaps[x] < kFar ? length * length : std::numeric_limits<Real>::max();
      out[x] = isBackground[x] != 0 ? squared : -squared;
    }
  }

  void MarkBackground(const Extent& first) const {
    VisitPixelType(m_Task.inputs[0].format.type, [&](auto zero) {
      using Pixel = decltype(zero);
      const auto* row = reinterpret_cast<const Pixel*>(m_Task.inputs[0].At(first));
      std::transform(row, row + m_Gaps.size(), MarksOf(first),
                     [background = ConvertPixel<Pixel>(m_Distance.background)](Pixel pixel) {
                       return pixel == background ? 1 : 0;
                     });
    });
  }

  const BorderDistance& m_Distance;
  const Task& m_Task;
  Box m_Marked;                    ///< The band, and the rows around it.
  RowBuffer<std::uint8_t> m_Marks; ///< Which of its pixels are background.
  /// Whether any of the nine rows has background here; with a 0 at each end.
  std::vector<std::uint8_t> m_IsNear;
  std::vector<std::int32_t> m_Gaps;
};

/// Felzenszwalb and Huttenlocher's method, on a few lines that are copied out together so that each cache
/// line is read once.
template <typename Real>
class EnvelopeWorker {
public:
  EnvelopeWorker(const Envelope& envelope, const Task& task, const Extent& largestStrip)
      : m_Envelope(envelope),
        m_Task(task),
        m_Length(largestStrip[envelope.axis]),
        m_Lines(largestStrip[0], m_Length),
        m_Stack(m_Length),
        m_Newcomers(m_Length + 2) {}

  void operator()(const Box& strip) {
    std::int64_t place = 0;
    ForEachRow(strip, [&](const Extent& first) {
      std::copy_n(reinterpret_cast<const Real*>(m_Task.inputs[0].At(first)), strip.size[0], m_Lines[place++]);
    });
    for (std::int64_t line = 0; line < strip.size[0]; ++line) {
      FilterLine(m_Lines[0] + line);
    }
    place = 0;
    ForEachRow(strip, [&](const Extent& first) {
      const Real* row = m_Lines[place++];
      std::transform(row, row + strip.size[0], reinterpret_cast<Real*>(m_Task.output.At(first)),
                     [envelope = m_Envelope](Real value) {
                       const Real magnitude =
                           envelope.takesRoot ? std::sqrt(std::abs(value)) : std::abs(value);
                       return envelope.isLast && magnitude == kNone
                                  ? kNone
                                  : std::copysign(magnitude, envelope.negates ? -value : value);
                     });
    });
  }

private:
  static constexpr Real kNone = std::numeric_limits<Real>::max();

  /// It is the lowest from `start` on, until the next one's.
  struct Parabola {
    double height;
    double place;
    double start;
  };

  /// Stacks the parabolas that are the lowest somewhere, and returns the end of the stack. A crossing decides
  /// only a branch, so that no step waits for the division before it.
  Parabola* FindLowest(const Real* line, double weight) {
    const std::int64_t pitch = m_Lines.Pitch();
    Parabola* const bottom = m_Stack.data();
    Parabola* end = bottom;
    for (std::int64_t i = 0; i < m_Length; ++i) {
      const double height = std::abs(line[i * pitch]);
      if (height == kNone) {
        continue;
      }
      const auto place = static_cast<double>(i);
      double start = 0;
      for (; end != bottom; --end) {
        const Parabola& top = end[-1];
        start = (height - top.height) / (2 * weight * (place - top.place)) + (place + top.place) / 2;
        if (start > top.start) {
          break;
        }
      }
      if (start < static_cast<double>(m_Length)) {
        *end++ = {height, place, start};
      }
    }
    return end;
  }

  void FilterLine(Real* line) {
    const double weight = m_Envelope.spacing * m_Envelope.spacing;
    const Parabola* const stack = m_Stack.data();
    const auto count = static_cast<std::int32_t>(FindLowest(line, weight) - stack);
    if (count == 0) {
      return;
    }
    // Noting where each parabola takes over leaves no branch to mispredict.
    std::int32_t* const newcomers = m_Newcomers.data();
    std::fill(m_Newcomers.begin(), m_Newcomers.end(), 0);
    for (std::int32_t i = 1; i < count; ++i) {
      newcomers[static_cast<std::int64_t>(std::max(stack[i].start + 1, 0.0))] = i;
    }
    const std::int64_t pitch = m_Lines.Pitch();
    std::int32_t lowest = 0;
    for (std::int64_t i = 0; i < m_Length; ++i) {
      lowest = std::max(lowest, newcomers[i]);
      const double gap = static_cast<double>(i) - stack[lowest].place;
      line[i * pitch] =
          std::copysign(static_cast<Real>(stack[lowest].height + weight * gap * gap), line[i * pitch]);
    }
  }

  const Envelope& m_Envelope;
  const Task& m_Task;
  std::int64_t m_Length;
  RowBuffer<Real> m_Lines;
  std::vector<Parabola> m_Stack;
  std::vector<std::int32_t>
      m_Newcomers; ///< For each place, the parabola that is the lowest from there on, or 0.
};

template <template <typename> class Worker, typename Parameters>
void RunInPieces(const Parameters& engine, const Task& task, const Extent& limit, const Threads& threads) {
  if (task.output.format.type == PixelType::Float32) {
    ForEachPiece<Worker<float>>(Split(task.box, limit), engine, task, threads);
  } else {
    ForEachPiece<Worker<double>>(Split(task.box, limit), engine, task, threads);
  }
}

} // namespace

void Run(const BorderDistance& distance, const Task& task, const Threads& threads) {
  RunInPieces<BorderWorker>(distance, task, {task.box.size[0], 32, 8}, threads);
}

void Run(const Envelope& envelope, const Task& task, const Threads& threads) {
  constexpr std::int64_t kLines = 128;
  Extent limit = {kLines, 1, 1};
  limit[envelope.axis] = task.box.size[envelope.axis];
  RunInPieces<EnvelopeWorker>(envelope, task, limit, threads);
}

} // namespace voxa::detail::cpu
