#pragma once

#include "Engines/expression/Expression.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// A graph with the arrays that it reads, for one step of an executor.
class StepGraph : public Graph {
public:
  /// The array is value 0.
  explicit StepGraph(const Array& first) : Graph(first.host.format), m_Arrays{first} {}

  Value Use(const Array& array) { return AddInput(m_Arrays.emplace_back(array).host.format); }

  /// `write` gives the result's term.
  template <typename Write>
  Value AddFormula(const std::vector<Value>& read, PixelType output, const Write& write) {
    Formula formula(PixelType::Float64);
    const Formula::Term result = write(formula);
    return Add(Expression{formula, result}, read, {output});
  }

  std::vector<Array> RunAll(Executor& executor) const { return executor.Step(*this, m_Arrays); }
  Array Run(Executor& executor) const { return RunAll(executor).front(); }

  /// Runs the graph, and sums the terms of a formula over values whose box is this one.
  std::vector<double> Sum(Executor& executor, const Formula& formula, const std::vector<Formula::Term>& terms,
                          const std::vector<Value>& read, const Box& box) {
    const PixelFormat format{PixelType::Float64, static_cast<int>(terms.size())};
    Add(Reduce{formula, terms, 1, box.size[0]}, read, format);
    Add(SumOfRows(format, 1, box.size[1]), {Last()}, format);
    std::vector<double> sums = executor.Read(Run(executor));
    for (std::size_t entry = terms.size(); entry < sums.size(); ++entry) {
      sums[entry % terms.size()] += sums[entry];
    }
    sums.resize(terms.size());
    return sums;
  }

private:
  std::vector<Array> m_Arrays;
};

} // namespace voxa::detail
