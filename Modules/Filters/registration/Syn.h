#pragma once

#include <deque>

#include "Engines/fields/FieldPass.h"
#include "voxa/detail/Executor.h"
#include "voxa/detail/filters/Metrics.h"

namespace voxa::detail {

/// One level of symmetric normalisation (Avants et al., 2008), as ITK does it: each image moves towards a
/// middle. Nothing leaves the executor's device but a few sums. The executor must outlive it.
class Syn {
public:
  static constexpr std::int64_t kLeastSize = 4; ///< Of the domain, along each axis.

  /// The fixed half comes first.
  Syn(Executor& executor, const Grid& domain, std::array<SynHalf, 2> halves, const Threads& threads);

  /// Does one iteration, and gives the metric that it began with. Throws Error if mutual information has no
  /// points or a constant image, and gives NaN if another metric has no points.
  double Advance(const SynParameters& parameters);

  std::array<SynHalf, 2>& Halves() { return m_Halves; }

  /// The field from one half's image to the other's, without their initial mappings.
  Array Joined(std::size_t from) const;

private:
  struct Measured {
    Array field;
    double mean; ///< Of its lengths, in pixels.
    double greatest;
  };

  Array Force(const SynParameters& parameters, const Array& weights, const Array& warped) const;
  Array Blurred(const Array& field, double variance) const;
  Array Inverted(const Array& field, Array estimate) const;
  Measured Measure(const FieldPass& pass, const Array& first, const Array& second) const;

  Executor& m_Executor;
  Grid m_Domain;
  std::array<SynHalf, 2> m_Halves;
};

/// ITK's test of convergence: how steeply a line through the last few values falls, as a share of all so far.
class ConvergenceWindow {
public:
  explicit ConvergenceWindow(std::size_t size) : m_Size(size) {}

  /// Nothing until the window is full.
  std::optional<double> Add(double value);

private:
  std::size_t m_Size;
  std::deque<double> m_Values;
  double m_Total = 0;
};

} // namespace voxa::detail
