#include <cmath>

#include "Backends/CPU/Runs.h"
#include "Engines/statistics/Fold.h"

namespace voxa::detail::cpu {
namespace {

template <typename Work>
class FoldWorker {
public:
  FoldWorker(const Fold& fold, const Task& task, const Extent& /*largestPiece*/)
      : m_Kind(fold.kind), m_Task(task) {}

  void operator()(const Box& piece) const {
    const Volume& input = m_Task.inputs[0];
    const auto sliceBytes = static_cast<std::int64_t>(input.MemberBytes()) / input.box.size[2];
    ForEachRun(piece, m_Task, [&](const auto& at, std::int64_t count) {
      const auto load = [&](std::int64_t slice, Work* row) {
        m_Rows.load(at(input) + slice * sliceBytes, input.format.type, count, 1, row);
      };
      const Work* const result = Reduce(load, input.box.size[2], count);
      m_Rows.store(&result, count, m_Task.output.format, at(m_Task.output));
    });
  }

private:
  template <typename Load>
  const Work* Reduce(const Load& load, std::int64_t length, std::int64_t count) const {
    Work* const value = m_Buffer[0];
    Work* const kept = m_Buffer[1];
    Work* const other = m_Buffer[2];
    const auto forEach = [&](std::int64_t firstSlice, const auto& visit) {
      for (std::int64_t slice = firstSlice; slice < length; ++slice) {
        load(slice, value);
        for (std::int64_t i = 0; i < count; ++i) {
          visit(i, static_cast<Work>(slice));
        }
      }
    };
    load(0, kept);
    std::fill_n(other, count, 0);
    if (m_Kind == Fold::Kind::Minimum || m_Kind == Fold::Kind::Maximum || m_Kind == Fold::Kind::ArgMax) {
      const Work sign = m_Kind == Fold::Kind::Minimum ? -1 : 1;
      forEach(1, [=](std::int64_t i, Work slice) {
        const bool wins = !(sign * value[i] <= sign * kept[i]) & !std::isnan(kept[i]);
        other[i] = wins ? slice : other[i];
        kept[i] = wins ? value[i] : kept[i];
      });
      return m_Kind == Fold::Kind::ArgMax ? other : kept;
    }
    forEach(1, [=](std::int64_t i, Work) { kept[i] += value[i]; });
    const auto divisor = static_cast<Work>(m_Kind == Fold::Kind::Sum ? 1 : length);
    std::transform(kept, kept + count, kept, [=](Work sum) { return sum / divisor; });
    if (m_Kind == Fold::Kind::Deviation) {
      forEach(0, [=](std::int64_t i, Work) { other[i] += (value[i] - kept[i]) * (value[i] - kept[i]); });
      std::transform(other, other + count, kept, [=](Work squares) { return std::sqrt(squares / divisor); });
    }
    return kept;
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  Fold::Kind m_Kind;
  const Task& m_Task;
  RowBuffer<Work> m_Buffer{kRunPixels, 3};
};

} // namespace

void Run(const Fold& fold, const Task& task, const Threads& threads) {
  ForEachPieceIn<FoldWorker>(fold.arithmetic, PlanPieces(task.box, threads.count), fold, task, threads);
}

} // namespace voxa::detail::cpu
