#include "Engines/resampling/IndexFinder.h"

#include <algorithm>

#include "Backends/CPU/Tiles.h"
#include "Engines/resampling/Displacement.h"

namespace voxa::detail::cpu {

IndexFinder::IndexFinder(const Gather& gather, const Task& task, std::int64_t widestPiece)
    : m_Gather(gather), m_Task(task), m_Shares(widestPiece, 1) {}

void IndexFinder::Begin(const Box& piece) {
  const Box& bounds = m_Gather.bounds;
  for (std::int64_t i = 0; i < piece.size[0]; ++i) {
    const double x = std::min(static_cast<double>(piece.start[0] + i), m_Gather.lastIndex[0]);
    m_Shares[0][i] = (x - static_cast<double>(bounds.start[0])) / static_cast<double>(bounds.size[0]);
  }
}

Line IndexFinder::LineOf(const Extent& row) const {
  const Box& bounds = m_Gather.bounds;
  const Triple held = m_Gather.Held(row);
  const Triple start = m_Gather.IndexOf({static_cast<double>(bounds.start[0]), held[1], held[2]});
  const Triple end = m_Gather.IndexOf({static_cast<double>(bounds.End(0)), held[1], held[2]});
  const Triple span = {end[0] - start[0], end[1] - start[1], end[2] - start[2]};
  return {start, m_Gather.sampling.isInFloat ? NearestFloats(span) : span, m_Shares[0]};
}

void IndexFinder::MoveEach(const Extent& first, std::int64_t count, const PlaceBuffer& indices) const {
  m_Samples.lay(m_Gather.toPoint, m_Axes, first, count, indices.Get());
  for (Extent pixel = {first[0] + count - 1, first[1], first[2]};
       pixel[0] >= first[0] && m_Gather.Held(pixel) != ToTriple(pixel); --pixel[0]) {
    indices.Set(pixel[0] - first[0], m_Gather.toPoint(m_Gather.Held(pixel)));
  }
  ToIndices(first, count, indices);
}

std::int64_t IndexFinder::RowsAtOnce(const Box& piece) const {
  bool suits = HasWholeRows(m_Task.output, piece) && !m_Gather.sampling.isInFloat;
  std::size_t field = 0;
  for (const Move& move : m_Gather.moves) {
    field += move.kind != Move::Kind::Affine ? 1 : 0;
    suits = suits && (move.kind != Move::Kind::AlignedField || HasWholeRows(m_Task.inputs[field], piece));
  }
  return suits ? kSampleRun / std::max<std::int64_t>(piece.size[0], 2) : 0; // m_Ends takes two for a row.
}

void IndexFinder::FindRows(const Box& rows, const PlaceBuffer& indices) const {
  const IndexToPoint toPoint = m_Gather.toPoint; // No store can change this one.
  const std::int64_t width = rows.size[0];
  std::int64_t count = 0;
  if (!m_Gather.IsAffine()) {
    ForEachRow(rows, [&](Extent pixel) {
      for (; pixel[0] < rows.End(0); ++pixel[0]) {
        indices.Set(count++, toPoint(m_Gather.Held(pixel)));
      }
    });
    return ToIndices(rows.start, count, indices);
  }
  ForEachRow(rows, [&](const Extent& row) {
    const Triple held = m_Gather.Held(row);
    for (const std::int64_t x : {m_Gather.bounds.start[0], m_Gather.bounds.End(0)}) {
      m_Ends.Set(count++, toPoint({static_cast<double>(x), held[1], held[2]}));
    }
  });
  ToIndices(rows.start, count, m_Ends);
  for (int axis = 0; axis < m_Axes; ++axis) {
    double* out = indices.Get()[axis];
    for (const double* ends = m_Ends.Get()[axis]; ends < m_Ends.Get()[axis] + count; ends += 2) {
      out = std::transform(
          m_Shares[0], m_Shares[0] + width, out,
          [start = ends[0], span = ends[1] - ends[0]](double share) { return start + share * span; });
    }
  }
}

void IndexFinder::ToIndices(const Extent& first, std::int64_t count, const PlaceBuffer& points) const {
  std::size_t field = 0;
  for (const Move& move : m_Gather.moves) {
    if (move.kind != Move::Kind::Affine) {
      Displace(move, m_Task.inputs[++field], first, count, points.Get());
    } else if (!move.isInFloat) {
      m_Samples.map(move.map, m_Axes, points.Get(), count, points.Get());
    } else {
      for (std::int64_t i = 0; i < count; ++i) {
        points.Set(i, Moved(move, points.At(i)));
      }
    }
  }
  m_Samples.map(m_Gather.toIndex, m_Axes, points.Get(), count, points.Get());
}

} // namespace voxa::detail::cpu
