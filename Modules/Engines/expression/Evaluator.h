#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "Backends/CPU/Runs.h"
#include "Engines/expression/FormulaRows.h"

namespace voxa::detail::cpu {

/// Evaluates a formula on runs of up to kRunPixels, a step at a time, in rows that stay in the cache.
template <typename Work>
class Evaluator {
public:
  using Kind = Formula::Kind;
  using Term = Formula::Term;

  /// It finds the `wanted` terms, and counts the pixels that pass each of the `counted` tests. No run is
  /// longer than `longestRun`.
  Evaluator(const Formula& formula, const std::vector<Volume>& inputs, const std::vector<Term>& wanted,
            const std::vector<Term>& counted, std::int64_t longestRun = kRunPixels)
      : m_Entries(formula.Entries()), m_Inputs(inputs), m_Values(m_Entries.size()), m_Counts(counted.size()) {
    std::vector<int> readers(m_Entries.size());
    std::for_each(wanted.begin(), wanted.end(), [&](Term term) { ++readers[term]; });
    std::for_each(counted.begin(), counted.end(),
                  [&](Term test) { ++readers[IsUnary(test) ? First(test) : test]; });
    for (auto term = static_cast<Term>(m_Entries.size()); term-- > 0;) {
      m_Values[term].constant = ConvertPixel<Work>(m_Entries[term].constant);
      for (int operand = 0; readers[term] > 0 && operand < Formula::Facts(m_Entries[term].kind).arity;
           ++operand) {
        ++readers[m_Entries[term].operands[operand]];
      }
    }
    m_Plan.reserve(m_Entries.size());
    for (Term term = 0; term < static_cast<Term>(m_Entries.size()); ++term) {
      if (readers[term] == 0 || m_Entries[term].kind == Kind::Constant) {
        continue;
      }
      if (!IsUnary(term)) {
        m_Plan.push_back({term, term, m_RowsInUse++, {}});
      } else {
        Append(First(term), readers[First(term)] == 1, term, Unary(term, nullptr));
      }
      for (std::size_t test = 0; test < counted.size(); ++test) {
        if (IsUnary(counted[test]) && First(counted[test]) == term) {
          --readers[term];
          Append(term, true, term, Unary(counted[test], &m_Counts[test]));
        } else if (counted[test] == term && !IsUnary(term)) {
          Append(term, true, term, {Kind::IsGreater, 0, 0, &m_Counts[test]});
        }
      }
    }
    m_Scratch.emplace(longestRun, m_RowsInUse + 1);
  }

  /// `at(volume)` finds the run in a volume. `first` is its first pixel, which only a gradient needs. The
  /// term `direct` is put in `out`, which must have room for whole vectors.
  template <typename At>
  void Evaluate(const At& at, const Extent& first, std::int64_t count, Term direct = -1,
                Work* out = nullptr) {
    for (const auto& [term, source, place, unary] : m_Plan) {
      const Formula::Entry& entry = m_Entries[term];
      const Work* const in = m_Values[source].row;
      Work* const row = term == direct ? out : (*m_Scratch)[place];
      m_Values[term].row = row;
      if (!unary.empty()) {
        m_Steps.applyInTurn(unary, in, count, row);
      } else if (entry.kind == Kind::Pixel) {
        const Volume& input = m_Inputs[entry.operands[0]];
        m_Values[term].row = Load(at(input), input.format, entry.operands[1], count, row);
      } else if (entry.kind == Kind::SquaredGradient) {
        SquareGradients(entry, first, count, row);
      } else {
        m_Steps.apply(entry.kind, OperandsOf(entry), count, row);
      }
    }
  }

  /// Of a wanted term, after Evaluate.
  const Work* Row(Term term, std::int64_t count) const {
    if (m_Values[term].row != nullptr) {
      return m_Values[term].row;
    }
    Work* const spare = (*m_Scratch)[m_RowsInUse];
    std::fill_n(spare, count, m_Values[term].constant);
    return spare;
  }

  Work Sum(Term term, std::int64_t count) const { return m_Steps.sum(Row(term, count), count); }

  /// Of all the runs so far.
  const std::vector<std::uint64_t>& Counts() const { return m_Counts; }

private:
  /// Finds the row of `term`: from that of `source` if it has unary terms, and otherwise as its entry says.
  struct Step {
    Term term;
    Term source;
    int place; ///< Of its row in the scratch.
    std::vector<UnaryTerm<Work>> unary;
  };

  Term First(Term term) const { return m_Entries[term].operands[0]; }

  /// Whether it can be joined in registers: its first operand must be the only one that is no constant.
  bool IsUnary(Term term) const {
    const int arity = Formula::Facts(m_Entries[term].kind).arity;
    const auto isConstant = [&](Term operand) { return m_Entries[operand].kind == Kind::Constant; };
    const int* const operands = m_Entries[term].operands.data();
    return std::is_floating_point_v<Work> && m_Entries[term].kind <= Kind::IsFinite && arity > 0 &&
           !isConstant(operands[0]) && std::all_of(operands + 1, operands + arity, isConstant);
  }

  UnaryTerm<Work> Unary(Term term, std::uint64_t* count) const {
    const Operands<Work> operands = OperandsOf(m_Entries[term]);
    return {m_Entries[term].kind, operands[1].constant, operands[2].constant, count};
  }

  /// If the last step gives `source`, and nothing else needs that, it joins that step or overwrites its row.
  void Append(Term source, bool mayReplaceSource, Term result, const UnaryTerm<Work>& unary) {
    const bool followsSource = mayReplaceSource && m_Plan.back().term == source;
    if (!followsSource || m_Plan.back().unary.empty()) {
      m_Plan.push_back({result, source, followsSource ? m_Plan.back().place : m_RowsInUse++, {}});
      m_Plan.back().unary.reserve(m_Entries.size());
    }
    m_Plan.back().term = result;
    m_Plan.back().unary.push_back(unary);
  }

  Operands<Work> OperandsOf(const Formula::Entry& entry) const {
    Operands<Work> operands{};
    for (int operand = 0; operand < 3; ++operand) {
      operands[operand] =
          operand < Formula::Facts(entry.kind).arity ? m_Values[entry.operands[operand]] : Operand<Work>();
    }
    return operands;
  }

  const Work* Load(const std::byte* pixels, PixelFormat format, int component, std::int64_t count,
                   Work* row) const {
    // Pixels of the working type need no copy, as long as no vector reaches past them.
    if (format == PixelFormat{*FindPixelType<Work>()} && count * sizeof(Work) % kVectorBytes == 0) {
      return reinterpret_cast<const Work*>(pixels);
    }
    if (format.components == 1) {
      m_Rows.load(pixels, format.type, count, 1, row);
      return row;
    }
    VisitPixelType(format.type, [&](auto zero) {
      for (std::int64_t i = 0; i < count; ++i) {
        row[i] = ConvertPixel<Work>(
            reinterpret_cast<const decltype(zero)*>(pixels)[i * format.components + component]);
      }
    });
    return row;
  }

  void SquareGradients(const Formula::Entry& entry, const Extent& first, std::int64_t count,
                       Work* row) const {
    const Volume& input = m_Inputs[0];
    const Operands<Work> scales = OperandsOf(entry);
    std::array<const std::byte*, 6> pairs{};
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      Extent index = first;
      index[0] += side == 1 ? count - 1 : 0;
      index[axis] =
          std::clamp(index[axis] + side % 2 * 2 - 1, input.box.start[axis], input.box.End(axis) - 1);
      pairs[side] = input.At(index);
    }
    m_Steps.squareGradients(input.format.type, input.At(first), pairs,
                            {scales[0].constant, scales[1].constant, scales[2].constant}, count, row);
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  const FormulaSteps<Work>& m_Steps = std::get<FormulaSteps<Work>>(FormulaRows());
  const std::vector<Formula::Entry>& m_Entries;
  const std::vector<Volume>& m_Inputs;
  std::vector<Operand<Work>> m_Values;
  std::vector<std::uint64_t> m_Counts;
  std::vector<Step> m_Plan;
  int m_RowsInUse = 0;
  std::optional<RowBuffer<Work>> m_Scratch; ///< Those rows, and one to spare.
};

} // namespace voxa::detail::cpu
