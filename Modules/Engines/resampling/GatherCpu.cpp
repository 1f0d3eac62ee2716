#include <cmath>

#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Tiles.h"
#include "Engines/resampling/AlignedSampler.h"
#include "Engines/resampling/ClassSampler.h"
#include "Engines/resampling/Gather.h"
#include "Engines/resampling/IndexFinder.h"

namespace voxa::detail::cpu {
namespace {

/// How far on in memory lie the pixels that the output's next slices, or rows in 2-D, will read.
std::int64_t LookAhead(const Gather& gather, const Box& input) {
  Triple next{};
  next[gather.sampling.dimension - 1] = 1;
  const Triple from = gather.IndexOf({});
  const Triple to = gather.IndexOf(next);
  const double distance = gather.sampling.dimension == 2 ? 8 : 3;
  Extent index = input.start;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = to[axis] - from[axis];
    index[axis] += std::abs(step) < 100 ? std::llround(distance * step) : 0;
  }
  return input.Offset(index);
}

/// Whether each row of the output is Nearest or Linear along a line through a scalar image.
bool FollowsLines(const Gather& gather, const Task& task) {
  return gather.IsAffine() && gather.classes == 0 && task.output.format.components == 1 &&
         gather.sampling.interpolation <= Interpolation::Linear && !gather.sampling.isInFloat;
}

bool CopiesPixels(const Sampling& sampling, const Task& task) {
  const PixelTraits& type = Traits(task.output.format.type);
  return sampling.interpolation == Interpolation::Nearest && task.inputs[0].format == task.output.format &&
         sampling.lower <= type.lowest && sampling.upper >= type.highest;
}

class GatherWorker {
public:
  GatherWorker(const Gather& gather, const Task& task, const Extent& largestPiece)
      : m_Gather(gather),
        m_Task(task),
        m_Source{gather.sampling, task.inputs[0], gather.FirstClass(task.bounds),
                 LookAhead(gather, task.inputs[0].box)},
        m_Writer(task, kSampleRun),
        m_Finder(gather, task, largestPiece[0]),
        m_Values(kSampleRun, task.output.format.components + 1) {
    m_Source.image.box = gather.FirstClass(m_Source.image.box);
    for (int component = 0; component < task.output.format.components; ++component) {
      m_Components.push_back(m_Values[component + 1]);
    }
    if (gather.classes > 0) {
      m_Classes.emplace(m_Source, gather.classes);
    }
    if (FollowsLines(gather, task) && gather.sampling.interpolation == Interpolation::Linear &&
        !gather.extrapolates && AlignedSampler::Suits(m_Finder.LineOf(task.box.start))) {
      m_Aligned.emplace(m_Source, largestPiece[0], largestPiece[1]);
    }
  }

  void operator()(const Box& piece) {
    m_Finder.Begin(piece);
    if (const std::int64_t rows = HasShortRows(piece) ? m_Finder.RowsAtOnce(piece) : 0) {
      for (const Box& part : Split(piece, {piece.size[0], rows, 1})) {
        m_Finder.FindRows(part, m_Indices);
        FindValues(part.start, part.Pixels());
        m_Writer.WriteInCache(m_Components.data(), part.Pixels(), m_Task.output.At(part.start));
      }
      return;
    }
    if (m_Aligned) {
      m_Aligned->Forget();
    }
    ForEachRow(piece, [&](const Extent& row) { FillRow(row, piece.size[0]); });
  }

private:
  /// Whether its rows are faster together, as one run.
  bool HasShortRows(const Box& piece) const {
    return piece.size[0] <= (m_Aligned ? 5 : 20) && !m_Classes && !m_Gather.givesShift;
  }

  void FillRow(const Extent& row, std::int64_t width) {
    Line line = m_IsAffine ? m_Finder.LineOf(row) : Line{};
    if (m_Aligned && AlignedSampler::Suits(line)) {
      const double* const values = m_Aligned->Sample(line, width);
      return m_Writer.WriteInCache(&values, width, m_Task.output.At(row));
    }
    const auto whole = static_cast<double>(m_Gather.bounds.size[0]);
    const bool isAlongRow =
        m_IsAffine && m_Classes &&
        ClassSampler::SuitsRow({line.span[0] / whole, line.span[1] / whole, line.span[2] / whole});
    const double* const shares = line.shares;
    for (std::int64_t done = 0; done < width; done += kSampleRun) {
      line.shares = m_IsAffine ? shares + done : nullptr;
      const Extent first = {row[0] + done, row[1], row[2]};
      const std::int64_t count = std::min(kSampleRun, width - done);
      PrefetchAhead(m_Task.output, first, count);
      if (m_ReadsLines && ReadLine(line, first, count)) {
        continue;
      }
      m_IsAffine ? m_Samples.spread(line, m_Axes, count, m_Indices.Get())
                 : m_Finder.MoveEach(first, count, m_Indices);
      if (isAlongRow) {
        m_Classes->ChooseAlongRow(m_Indices, line.start, count, m_Components[0]);
      } else {
        m_Gather.givesShift ? FindShifts(first, count) : FindValues(first, count);
      }
      m_Writer.WriteInCache(m_Components.data(), count, m_Task.output.At(first));
    }
  }

  bool ReadLine(const Line& line, const Extent& first, std::int64_t count) const {
    if (m_CopiesLines) {
      return m_Samples.copyLine(m_Source, line, count, m_Task.output.At(first));
    }
    const bool isDone = m_Samples.readLine(m_Source, line, count, m_Components[0]);
    if (isDone) {
      m_Writer.WriteInCache(m_Components.data(), count, m_Task.output.At(first));
    }
    return isDone;
  }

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

  const SampleFunctions& m_Samples = SampleRows();
  const Gather& m_Gather;
  const Task& m_Task;
  bool m_IsAffine = m_Gather.IsAffine();
  int m_Axes = m_Gather.sampling.dimension;
  bool m_ReadsLines = FollowsLines(m_Gather, m_Task) && m_Gather.sampling.exceptions == Sampling().exceptions;
  bool m_CopiesLines = CopiesPixels(m_Gather.sampling, m_Task);
  Source m_Source;
  RowWriter<double> m_Writer;
  IndexFinder m_Finder;
  PlaceBuffer m_Indices;
  RowBuffer<double> m_Values; ///< A spare row, and then the components.
  std::vector<double*> m_Components;
  std::optional<ClassSampler> m_Classes;
  std::optional<AlignedSampler> m_Aligned;
};

} // namespace

void Run(const Gather& gather, const Task& task, const Threads& threads) {
  // Bricks, since neighbouring rows and slices read the same pixels, however the input is turned.
  const Extent& size = task.box.size;
  const Extent brick =
      gather.sampling.dimension == 2
          ? Extent{16 * kSampleRun, std::clamp<std::int64_t>(size[1] / PiecesFor(threads.count), 16, 128), 1}
          : Extent{4 * kSampleRun, std::max<std::int64_t>(32, 4 * kSampleRun / size[0]), 16};
  ForEachPiece<GatherWorker>(Split(task.box, brick), gather, task, threads);
}

} // namespace voxa::detail::cpu
