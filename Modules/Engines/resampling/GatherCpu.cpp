#include <cmath>
#include <utility>

#include "Backends/CPU/Tiles.h"
#include "Engines/resampling/Displacement.h"
#include "Engines/resampling/Gather.h"

namespace voxa::detail::cpu {
namespace {

/// How far on in memory lie the pixels that the output's next slices, or rows in 2-D, will read.
std::int64_t LookAhead(const Gather& gather, const Box& input) {
  Triple next{};
  next[gather.sampling.dimension - 1] = 1;
  const Triple from = gather.IndexOf({});
  const Triple to = gather.IsAffine() ? gather.IndexOf(next) : from;
  Extent index = input.start;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = to[axis] - from[axis];
    index[axis] += std::abs(step) < 100 ? std::llround(3 * step) : 0;
  }
  return input.Offset(index);
}

class GatherWorker {
public:
  GatherWorker(const Gather& gather, const Task& task, const Extent& /*largestPiece*/)
      : m_Gather(gather),
        m_Task(task),
        m_Source{gather.sampling, task.inputs[0], gather.FirstClass(task.bounds),
                 LookAhead(gather, task.inputs[0].box)} {
    m_Source.image.box = gather.FirstClass(m_Source.image.box);
  }

  void operator()(const Box& piece) {
    const Box& bounds = m_Gather.bounds;
    m_Shares.resize(piece.size[0]);
    for (std::int64_t i = 0; i < piece.size[0]; ++i) {
      const double x = std::min(static_cast<double>(piece.start[0] + i), m_Gather.lastIndex[0]);
      m_Shares[i] = (x - static_cast<double>(bounds.start[0])) / static_cast<double>(bounds.size[0]);
    }
    const bool isAffine = m_Gather.IsAffine();
    ForEachRow(piece, [&](const Extent& row) {
      const auto [start, span] = isAffine ? SpanOf(row) : std::pair<Triple, Triple>();
      for (std::int64_t done = 0; done < piece.size[0]; done += kSampleRun) {
        const Extent first = {row[0] + done, row[1], row[2]};
        const std::int64_t count = std::min(kSampleRun, piece.size[0] - done);
        isAffine ? m_Samples.spread(start, span, &m_Shares[done], count, m_Indices.Get())
                 : MoveEach(first, count);
        double* values = m_Values[0];
        SnapIndices(m_Source, m_Indices, count);
        m_Gather.classes > 0 ? ChooseClasses(count, values)
                             : Sample(m_Source, m_Indices, count, values, m_Values[1]);
        m_Rows.store(&values, count, m_Task.output.format, m_Task.output.At(first));
      }
    });
  }

private:
  void ChooseClasses(std::int64_t count, double* chosen) {
    double* const isInside = m_Values[1];
    double* const values = m_Values[2];
    double* const best = m_Values[3];
    std::fill_n(chosen, count, 0);
    for (std::int64_t number = 0; number < m_Gather.classes; ++number) {
      m_Source.image.host = m_Task.inputs[0].host + number * m_Source.image.MemberBytes();
      Sample(m_Source, m_Indices, count, number == 0 ? best : values, isInside);
      if (number > 0) {
        m_Samples.keepGreater(values, static_cast<double>(number), count, best, chosen);
      }
    }
    for (std::int64_t i = 0; i < count; ++i) {
      chosen[i] = isInside[i] != 0 ? chosen[i] : m_Gather.sampling.fill;
    }
  }

  /// The input index where a row of the whole output starts, and how far that moves along it.
  std::pair<Triple, Triple> SpanOf(const Extent& row) const {
    const Box& bounds = m_Gather.bounds;
    const Triple held = m_Gather.Held(row);
    const Triple start = m_Gather.IndexOf({static_cast<double>(bounds.start[0]), held[1], held[2]});
    const Triple end = m_Gather.IndexOf({static_cast<double>(bounds.End(0)), held[1], held[2]});
    return {start, {end[0] - start[0], end[1] - start[1], end[2] - start[2]}};
  }

  void MoveEach(const Extent& first, std::int64_t count) const {
    const Places points = m_Indices.Get();
    m_Samples.lay(m_Gather.toPoint, first, count, points);
    for (Extent pixel = {first[0] + count - 1, first[1], first[2]};
         pixel[0] >= first[0] && m_Gather.Held(pixel) != ToTriple(pixel); --pixel[0]) {
      const Triple point = m_Gather.toPoint(m_Gather.Held(pixel));
      for (int axis = 0; axis < 3; ++axis) {
        points[axis][pixel[0] - first[0]] = point[axis];
      }
    }
    std::size_t field = 0;
    for (const Move& move : m_Gather.moves) {
      move.kind == Move::Kind::Affine ? m_Samples.map(move.map, points, count, points)
                                      : Displace(move, m_Task.inputs[++field], first, count, points);
    }
    m_Samples.map(m_Gather.toIndex, points, count, points);
  }

  const RowFunctions<double>& m_Rows = Rows<double>();
  const SampleFunctions& m_Samples = SampleRows();
  const Gather& m_Gather;
  const Task& m_Task;
  Source m_Source;
  std::vector<double> m_Shares; ///< How far along its row each pixel is.
  PlaceBuffer m_Indices;
  RowBuffer<double> m_Values{kSampleRun, 4};
};

} // namespace

void Run(const Gather& gather, const Task& task, const Threads& threads) {
  // Bricks, since neighbouring rows and slices read the same pixels, however the input is turned.
  ForEachPiece<GatherWorker>(Split(task.box, {4 * kSampleRun, 32, 16}), gather, task, threads);
}

} // namespace voxa::detail::cpu
