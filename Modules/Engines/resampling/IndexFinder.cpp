#include "Engines/resampling/IndexFinder.h"

#include <algorithm>

#include "Backends/CPU/Tiles.h"
#include "Engines/resampling/Displacement.h"

namespace voxa::detail::cpu {

IndexFinder::IndexFinder(const Gather& gather, const Task& task, std::int64_t widestPiece)
    : m_Gather(gather), m_Task(task), m_Shares(widestPiece, 1) {}

void IndexFinder::Begin(const Box& piece) {
  const Box& bounds = m_Gather.bounds;
  m_EndOfPiece = piece.End(1);
  for (std::int64_t i = 0; i < piece.size[0]; ++i) {
    const double x = std::min(static_cast<double>(piece.start[0] + i), m_Gather.lastIndex[0]);
    m_Shares[0][i] = (x - static_cast<double>(bounds.start[0])) / static_cast<double>(bounds.size[0]);
  }
}

Line IndexFinder::LineOf(const Extent& row) {
  if (const Box& known = m_RowsOfEnds;
      row[2] != known.start[2] || row[1] < known.start[1] || row[1] >= known.End(1)) {
    FindEnds({row, {1, std::clamp<std::int64_t>(m_EndOfPiece - row[1], 1, kSampleRun / 2), 1}});
  }
  const auto rounded = [&](const Triple& index) {
    return m_Gather.sampling.isInFloat ? NearestFloats(index) : index;
  };
  const std::int64_t first = 2 * (row[1] - m_RowsOfEnds.start[1]);
  const Triple start = rounded(m_Ends.At(first));
  const Triple end = rounded(m_Ends.At(first + 1));
  return {start, rounded({end[0] - start[0], end[1] - start[1], end[2] - start[2]}), m_Shares[0]};
}

void IndexFinder::FindEnds(const Box& rows) {
  const IndexToPoint toPoint = m_Gather.toPoint; // No store can change this one.
  std::int64_t count = 0;
  ForEachRow(rows, [&](const Extent& row) {
    const Triple held = m_Gather.Held(row);
    for (const std::int64_t x : {m_Gather.bounds.start[0], m_Gather.bounds.End(0)}) {
      m_Ends.Set(count++, toPoint({static_cast<double>(x), held[1], held[2]}));
    }
  });
  ToIndices(rows.start, count, m_Ends);
  m_RowsOfEnds = rows;
}

void IndexFinder::LayPoints(const Extent& first, std::int64_t count, const PlaceBuffer& points,
                            std::int64_t place) const {
  constexpr std::int64_t kFewestForVectors = 6;
  const auto [x, y, z] = points.Get();
  if (count >= kFewestForVectors) {
    m_Samples.lay(m_Gather.toPoint, m_Axes, first, count, {x + place, y + place, z + place});
  }
  for (Extent pixel = {first[0] + count - 1, first[1], first[2]};
       pixel[0] >= first[0] && (count < kFewestForVectors || m_Gather.Held(pixel) != ToTriple(pixel));
       --pixel[0]) {
    points.Set(place + pixel[0] - first[0], m_Gather.toPoint(m_Gather.Held(pixel)));
  }
}

void IndexFinder::MoveEach(const Extent& first, std::int64_t count, const PlaceBuffer& indices) const {
  LayPoints(first, count, indices, 0);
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

void IndexFinder::FindRows(const Box& rows, const PlaceBuffer& indices) {
  const std::int64_t width = rows.size[0];
  if (!m_Gather.IsAffine()) {
    ForEachRow(rows, [&](const Extent& row) { LayPoints(row, width, indices, rows.Offset(row)); });
    return ToIndices(rows.start, rows.Pixels(), indices);
  }
  FindEnds(rows);
  const std::int64_t count = 2 * rows.size[1];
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
