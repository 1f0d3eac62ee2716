#include "Backends/CPU/RowWriter.h"
#include "Core/Counts.h"
#include "Engines/expression/Evaluator.h"
#include "Engines/expression/Expression.h"
#include "Engines/expression/NarrowType.h"

namespace voxa::detail::cpu {
namespace {

template <typename Work>
class ExpressionWorker {
public:
  ExpressionWorker(const Expression& expression, const Task& task)
      : m_Expression(expression),
        m_Task(task),
        m_Result(expression.formula.Entries()[expression.result]),
        m_Converts(m_Result.kind == Formula::Kind::Pixel &&
                   task.inputs[m_Result.operands[0]].format.components == 1),
        m_Evaluator(expression.formula, task.inputs,
                    m_Converts ? std::vector<Formula::Term>() : std::vector{expression.result},
                    expression.counted, m_LongestRun),
        m_Writer(task, m_LongestRun) {}

  void operator()(const Box& piece) {
    const bool hasWorkType = !m_Writer.Streams() && m_Task.output.format.type == FindPixelType<Work>();
    // A test may read an input that the output overwrites.
    const bool mayWriteEarly = m_Expression.counted.empty() || m_Task.output.host != m_Task.inputs[0].host;
    ForEachRun(piece, m_Task, [&](const auto& at, std::int64_t count) {
      auto* const out = reinterpret_cast<Work*>(at(m_Task.output));
      const bool isDirect = hasWorkType && mayWriteEarly && count * sizeof(Work) % kVectorBytes == 0;
      m_Evaluator.Evaluate(at, {}, count, isDirect && !m_Converts ? m_Expression.result : -1, out);
      const Work* const values = m_Converts ? Convert(at(m_Task.inputs[m_Result.operands[0]]), count,
                                                      hasWorkType ? out : m_Converted[0])
                                            : m_Evaluator.Row(m_Expression.result, count);
      if (values != out) {
        m_Writer.Write(&values, count, at(m_Task.output));
      }
    });
    hwy::FlushStream();
  }

  const std::vector<std::uint64_t>& Counts() const { return m_Evaluator.Counts(); }

private:
  const Work* Convert(const std::byte* pixels, std::int64_t count, Work* row) const {
    // A cast between integers wraps, as it does through int32; a uint32 may not fit that, but has its bits.
    PixelType type = m_Task.inputs[m_Result.operands[0]].format.type;
    if (type == PixelType::UInt32 && Traits(m_Task.output.format.type).isInteger) {
      type = PixelType::Int32;
    }
    if (type == FindPixelType<Work>()) {
      return reinterpret_cast<const Work*>(pixels);
    }
    m_Rows.load(pixels, type, count, 1, row);
    return row;
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  const Expression& m_Expression;
  const Task& m_Task;
  const Formula::Entry& m_Result;
  bool m_Converts; ///< The result is a scalar input's pixel.
  std::int64_t m_LongestRun = std::min(kRunPixels, m_Task.box.Pixels());
  Evaluator<Work> m_Evaluator;
  RowWriter<Work> m_Writer;
  RowBuffer<Work> m_Converted{m_LongestRun, m_Converts ? 1 : 0};
};

template <typename Work>
void RunExpression(const Expression& expression, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = PlanPieces(task.box, threads.count);
  std::vector<std::unique_ptr<ExpressionWorker<Work>>> workers(threads.count);
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()), [&](std::int64_t piece, int thread) {
    if (!workers[thread]) {
      workers[thread] = std::make_unique<ExpressionWorker<Work>>(expression, task);
    }
    (*workers[thread])(pieces[piece]);
  });
  for (const auto& worker : workers) {
    if (worker) {
      AddToCounts(worker->Counts(), task.counts);
    }
  }
}

template <typename Work>
class ReduceWorker {
public:
  ReduceWorker(const Reduce& reduce, const Task& task, const Extent& /*largestPiece*/)
      : m_Reduce(reduce),
        m_Task(task),
        m_Evaluator(reduce.formula, task.inputs, reduce.summed, {},
                    std::min(kRunPixels, task.inputs[0].box.size[0])) {}

  void operator()(const Box& piece) {
    const Box rows = Reduce::RowsOf(piece, m_Task.inputs[0].box);
    const std::size_t terms = m_Reduce.summed.size();
    ForEachRow(rows, [&](Extent first) {
      auto* const sums = reinterpret_cast<Work*>(m_Task.output.At({first[1], first[2], 0}));
      std::fill_n(sums, terms, 0);
      for (; first[0] < rows.End(0); first[0] += kRunPixels) {
        const std::int64_t count = std::min(kRunPixels, rows.End(0) - first[0]);
        m_Evaluator.Evaluate([&](const Volume& input) { return input.At(first); }, first, count);
        for (std::size_t term = 0; term < terms; ++term) {
          sums[term] += m_Evaluator.Sum(m_Reduce.summed[term], count);
        }
      }
      std::for_each(sums, sums + terms, [&](Work& sum) { sum *= static_cast<Work>(m_Reduce.gain); });
    });
  }

private:
  const Reduce& m_Reduce;
  const Task& m_Task;
  Evaluator<Work> m_Evaluator;
};

} // namespace

void Run(const Expression& expression, const Task& task, const Threads& threads) {
  if (task.output.format.components > 1) {
    return Run(expression, AsScalars(task), threads);
  }
  if (const std::optional<PixelType> narrow = NarrowType(expression, task)) {
    return (narrow == PixelType::UInt8   ? RunExpression<std::uint8_t>
            : narrow == PixelType::Int16 ? RunExpression<std::int16_t>
                                         : RunExpression<std::uint16_t>)(expression, task, threads);
  }
  if (expression.formula.WrapsRound()) {
    const bool isSigned = expression.formula.Arithmetic() == PixelType::Int32;
    return (isSigned ? RunExpression<std::int32_t> : RunExpression<std::uint32_t>)(expression, task, threads);
  }
  // Here the choices pass through the working type as well.
  const bool inFloat = FitsFloat(expression.formula.Arithmetic()) &&
                       (!expression.Choices() || FitsFloat(task.output.format.type));
  (inFloat ? RunExpression<float> : RunExpression<double>)(expression, task, threads);
}

void Run(const Reduce& reduce, const Task& task, const Threads& threads) {
  const std::vector<Box> pieces = Split(task.box, {256, 8, 1});
  ForEachPieceIn<ReduceWorker>(reduce.formula.Arithmetic(), pieces, reduce, task, threads);
}

} // namespace voxa::detail::cpu
