#include <cmath>
#include <utility>

#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Tiles.h"
#include "Engines/resampling/ClassSampler.h"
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
                 LookAhead(gather, task.inputs[0].box)},
        m_Writer(task, kSampleRun),
        m_Values(kSampleRun, task.output.format.components + 1) {
    m_Source.image.box = gather.FirstClass(m_Source.image.box);
    for (int component = 0; component < task.output.format.components; ++component) {
      m_Components.push_back(m_Values[component + 1]);
    }
    if (gather.classes > 0) {
      m_Classes.emplace(m_Source, gather.classes);
    }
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
      const auto width = static_cast<double>(bounds.size[0]);
      const bool isAlongRow = isAffine && m_Classes &&
                              ClassSampler::SuitsRow({span[0] / width, span[1] / width, span[2] / width});
      for (std::int64_t done = 0; done < piece.size[0]; done += kSampleRun) {
        const Extent first = {row[0] + done, row[1], row[2]};
        const std::int64_t count = std::min(kSampleRun, piece.size[0] - done);
        isAffine ? m_Samples.spread(start, span, &m_Shares[done], count, m_Indices.Get())
                 : MoveEach(first, count);
        if (isAlongRow) {
          m_Classes->ChooseAlongRow(m_Indices, start, count, m_Components[0]);
        } else {
          m_Gather.givesShift ? FindShifts(first, count) : FindValues(first, count);
        }
        m_Writer.WriteInCache(m_Components.data(), count, m_Task.output.At(first));
      }
    });
  }

private:
  void FindValues(const Extent& first, std::int64_t count) const {
    for (double* row : m_Indices.Get()) {
      std::for_each_n(row, m_Gather.sampling.isInFloat ? count : 0,
                      [](double& index) { index = NearestFloat(index); });
    }
    SnapIndices(m_Source, m_Indices, count);
    if (m_Classes) {
      m_Classes->Choose(m_Indices, count, m_Components[0]);
    } else if (m_Components.size() > 1) {
      SampleVectors(m_Source, m_Indices, count, m_Components.data());
    } else {
      Sample(m_Source, m_Indices, count, m_Components[0], m_Values[0]);
    }
    if (m_Gather.extrapolates) {
      Extrapolate(m_Task.inputs.back(), m_Gather.sampling, m_Indices, count, m_Components.data());
    }
    if (m_Gather.addsField) {
      const Volume& field = m_Task.inputs[1];
      m_Samples.shift(
          field.At(first), field.format, count,
          {m_Components[0], m_Components[1], m_Components.size() > 2 ? m_Components[2] : nullptr});
    }
  }

  void FindShifts(const Extent& first, std::int64_t count) const {
    for (std::int64_t i = 0; i < count; ++i) {
      const Triple point = m_Gather.toPoint(ToTriple({first[0] + i, first[1], first[2]}));
      for (std::size_t axis = 0; axis < m_Components.size(); ++axis) {
        m_Components[axis][i] = m_Indices.Get()[axis][i] - point[axis];
      }
    }
  }

  /// The input index where a row of the whole output starts, and how far that moves along it.
  std::pair<Triple, Triple> SpanOf(const Extent& row) const {
    const Box& bounds = m_Gather.bounds;
    const Triple held = m_Gather.Held(row);
    const Triple start = m_Gather.IndexOf({static_cast<double>(bounds.start[0]), held[1], held[2]});
    const Triple end = m_Gather.IndexOf({static_cast<double>(bounds.End(0)), held[1], held[2]});
    const Triple span = {end[0] - start[0], end[1] - start[1], end[2] - start[2]};
    return {start, m_Gather.sampling.isInFloat ? NearestFloats(span) : span};
  }

  void MoveEach(const Extent& first, std::int64_t count) const {
    const Places points = m_Indices.Get();
    m_Samples.lay(m_Gather.toPoint, first, count, points);
    for (Extent pixel = {first[0] + count - 1, first[1], first[2]};
         pixel[0] >= first[0] && m_Gather.Held(pixel) != ToTriple(pixel); --pixel[0]) {
      m_Indices.Set(pixel[0] - first[0], m_Gather.toPoint(m_Gather.Held(pixel)));
    }
    std::size_t field = 0;
    for (const Move& move : m_Gather.moves) {
      if (move.kind != Move::Kind::Affine) {
        Displace(move, m_Task.inputs[++field], first, count, points);
      } else if (!move.isInFloat) {
        m_Samples.map(move.map, points, count, points);
      } else {
        for (std::int64_t i = 0; i < count; ++i) {
          m_Indices.Set(i, Moved(move, m_Indices.At(i)));
        }
      }
    }
    m_Samples.map(m_Gather.toIndex, points, count, points);
  }

  const SampleFunctions& m_Samples = SampleRows();
  const Gather& m_Gather;
  const Task& m_Task;
  Source m_Source;
  RowWriter<double> m_Writer;
  std::vector<double> m_Shares; ///< How far along its row each pixel is.
  PlaceBuffer m_Indices;
  RowBuffer<double> m_Values; ///< A spare row, and then the components.
  std::vector<double*> m_Components;
  std::optional<ClassSampler> m_Classes;
};

} // namespace

void Run(const Gather& gather, const Task& task, const Threads& threads) {
  // Bricks, since neighbouring rows and slices read the same pixels, however the input is turned.
  ForEachPiece<GatherWorker>(Split(task.box, {4 * kSampleRun, 32, 16}), gather, task, threads);
}

} // namespace voxa::detail::cpu
