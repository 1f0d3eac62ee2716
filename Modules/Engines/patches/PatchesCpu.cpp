#include <cfloat>
#include <cmath>

#include "Backends/CPU/Tiles.h"
#include "Engines/patches/PatchRows.h"

namespace voxa::detail::cpu {
namespace {

/// Calls `visit` with each shift within the radius, x fastest.
template <typename Visit>
void ForEachShift(const Extent& radius, const Visit& visit) {
  ForEachRow(Grow({{}, {1, 1, 1}}, radius), [&](Extent shift) {
    for (; shift[0] <= radius[0]; ++shift[0]) {
      visit(shift);
    }
  });
}

/// For the two passes that search. It works on padded copies of a piece, so that the edges are no special
/// case.
class SearchWorker {
public:
  SearchWorker(const PatchPass& pass, const Task& task, const Extent& largestPiece)
      : m_Pass(pass),
        m_Task(task),
        m_Padded(
            Grow({{}, {RoundUp(largestPiece[0], kLanes), largestPiece[1], largestPiece[2]}}, pass.Reach())),
        m_Levels(largestPiece[0], 1) {
    const auto offsetOf = [&](const Extent& shift) { return m_Padded.Offset(shift) - m_Padded.Offset({}); };
    ForEachShift(pass.patch, [&](const Extent& shift) { m_Row.patch.push_back(offsetOf(shift)); });
    ForEachShift({0, pass.patch[1], pass.patch[2]},
                 [&](const Extent& shift) { m_Row.column.push_back(offsetOf(shift)); });
    ForEachShift(pass.search, [&](const Extent& shift) {
      if (shift != Extent{}) {
        m_Row.neighbours.push_back({shift, offsetOf(shift)});
      }
    });
    m_Row.bounds = task.bounds;
  }

  void operator()(const Box& piece) {
    m_Padded.start = Grow(piece, m_Pass.Reach()).start;
    for (std::size_t number = 0; number < m_Task.inputs.size(); ++number) {
      const Volume& input = m_Task.inputs[number];
      m_Copies[number].assign(m_Padded.Pixels() + kLanes, number == kValues ? 0 : NAN);
      const Box known = Intersect(m_Padded, input.box);
      ForEachRow(known, [&](const Extent& first) {
        std::copy_n(reinterpret_cast<const float*>(input.At(first)), known.size[0],
                    &m_Copies[number][m_Padded.Offset(first)]);
      });
    }
    if (m_Pass.repeatsEdges && m_Pass.kind == PatchPass::Kind::Estimates) {
      RepeatEdges(m_Copies[kValues]);
    }
    m_Row.count = piece.size[0];
    ForEachRow(piece, [&](const Extent& first) {
      m_Row.first = first;
      for (std::size_t number = 0; number < m_Task.inputs.size(); ++number) {
        m_Row.inputs[number] = &m_Copies[number][m_Padded.Offset(first)];
      }
      auto* const out = reinterpret_cast<float*>(m_Task.output.At(first));
      if (m_Pass.kind == PatchPass::Kind::Level) {
        PatchRows().findLevels(m_Pass, m_Row, m_Levels[0]);
        std::copy_n(m_Levels[0], m_Row.count, out);
      } else {
        PatchRows().findEstimates(m_Pass, m_Row, out);
      }
    });
  }

private:
  static constexpr std::int64_t kLanes = kVectorBytes / sizeof(float);
  static constexpr std::size_t kValues = 4;

  void RepeatEdges(std::vector<float>& copy) const {
    const Box known = Intersect(m_Padded, m_Task.bounds);
    ForEachRow(m_Padded, [&](const Extent& first) {
      const auto within = [&](int axis) {
        return std::clamp(first[axis], known.start[axis], known.End(axis) - 1);
      };
      const float* const from = &copy[m_Padded.Offset({known.start[0], within(1), within(2)})];
      float* const row = &copy[m_Padded.Offset(first)];
      float* const middle = std::fill_n(row, known.start[0] - first[0], *from);
      if (middle != from) {
        std::copy_n(from, known.size[0], middle);
      }
      std::fill(middle + known.size[0], row + m_Padded.size[0], from[known.size[0] - 1]);
    });
  }

  const PatchPass& m_Pass;
  const Task& m_Task;
  Box m_Padded;
  std::array<std::vector<float>, 5> m_Copies;
  PatchRow m_Row;
  RowBuffer<float> m_Levels;
};

/// For the two passes that gather from a patch.
class GatherFromPatch {
public:
  GatherFromPatch(const PatchPass& pass, const Task& task, const Extent& /*largestPiece*/)
      : m_Pass(pass), m_Task(task) {}

  void operator()(const Box& piece) const {
    ForEachRow(piece, [&](const Extent& first) {
      auto* const out = reinterpret_cast<float*>(m_Task.output.At(first));
      std::fill_n(out, piece.size[0], 0);
      m_Pass.kind == PatchPass::Kind::Blend ? Blend({first, {piece.size[0], 1, 1}}, out)
                                            : FindLastLevels({first, {piece.size[0], 1, 1}}, out);
    });
  }

private:
  /// Calls `visit(from, to, count)` for each shift, with the part of the row that it keeps within the image.
  template <typename Visit>
  void ForEachShiftedRow(const Box& row, float* out, const Visit& visit) const {
    ForEachShift(m_Pass.patch, [&](const Extent& shift) {
      const Extent first = {row.start[0] + shift[0], row.start[1] + shift[1], row.start[2] + shift[2]};
      const Box part = Intersect({first, row.size}, m_Task.bounds);
      part.IsEmpty() ? visit(nullptr, out, 0)
                     : visit(reinterpret_cast<const float*>(m_Task.inputs[0].At(part.start)),
                             out + (part.start[0] - first[0]), part.size[0]);
    });
  }

  void Blend(const Box& row, float* out) const {
    const int components = m_Pass.PatchPixels();
    int component = components; // A pixel is in its neighbour's patch at the opposite shift.
    ForEachShiftedRow(row, out, [&](const float* from, float* to, std::int64_t count) {
      --component;
      for (std::int64_t x = 0; x < count; ++x) {
        to[x] += from[x * components + component];
      }
    });
    const Box reach = Intersect(Grow(row, m_Pass.patch), m_Task.bounds);
    const std::int64_t radius = m_Pass.patch[0];
    for (std::int64_t x = row.start[0]; x < row.End(0); ++x) {
      const std::int64_t width =
          std::min(x + radius + 1, reach.End(0)) - std::max(x - radius, reach.start[0]);
      *out++ /= static_cast<float>(width * reach.size[1] * reach.size[2]);
    }
  }

  void FindLastLevels(const Box& row, float* out) const {
    ForEachShiftedRow(row, out, [](const float* from, float* to, std::int64_t count) {
      std::transform(from, from + count, to, to,
                     [](float level, float last) { return level > 0 ? level : last; });
    });
    std::replace(out, out + row.size[0], FLT_MAX, 0.0F);
  }

  const PatchPass& m_Pass;
  const Task& m_Task;
};

} // namespace

void Run(const PatchPass& pass, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = Split(task.box, {256, 8, 4});
  const bool searches = pass.kind == PatchPass::Kind::Level || pass.kind == PatchPass::Kind::Estimates;
  (searches ? ForEachPiece<SearchWorker, PatchPass>
            : ForEachPiece<GatherFromPatch, PatchPass>)(pieces, pass, task, threads);
}

} // namespace voxa::detail::cpu
