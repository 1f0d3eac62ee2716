#pragma once

#include "Engines/metrics/Parzen.h"
#include "Filters/registration/StepGraph.h"
#include "voxa/detail/filters/Metrics.h"

namespace voxa::detail {

/// Two of the bins on either side are only there for the spline's tails.
HistogramAxis BinsBetween(double least, double greatest, std::int64_t bins);

Parzen ParzenOf(const MetricParameters& parameters);

/// A metric of the fixed and the moving values at the same points, in one real type. A point with a NaN is
/// left out. The executor must outlive it.
class Similarity {
public:
  /// Mutual information takes the moving gradients and the arms, for a histogram with all its columns.
  /// Neighbourhood correlation takes how many times each point counts. Either may have none.
  Similarity(Executor& executor, const MetricParameters& parameters, Array fixed, Array moving,
             std::vector<Array> others = {});

  double GetValue() const { return m_Value; }
  double GetCount() const { return m_Count; }

  /// What the moving image's gradient at each point is multiplied by to point downhill, in Float64.
  Array Weights() const;

  /// Stock ITK divides some metrics' derivatives by the count, except for a displacement field.
  double GlobalShare() const;

  /// With the images' roles exchanged.
  Similarity Swapped() const;

  /// For mutual information: as a JointHistogram gives it, and the factors of its ParzenWeights.
  const std::vector<double>& Histogram() const { return m_Histogram; }
  const std::vector<double>& Factors() const { return m_Factors; }

private:
  void MeasureInformation();
  void MeasureNeighbourhoods();
  void MeasureCorrelation();
  void MeasureSquares();
  StepGraph StartStep() const;
  Array NeighbourhoodWeights() const;

  Executor* m_Executor;
  MetricParameters m_Parameters;
  Array m_Fixed;
  Array m_Moving;
  std::vector<Array> m_Others;
  double m_Value = 0;
  double m_Count = 0;
  std::vector<double> m_Histogram;
  std::vector<double> m_Factors;
  std::vector<Array> m_Windows;         ///< The sums of 1, f, m, f * f, m * m and f * m.
  std::array<double, 2> m_Means{};      ///< Of f and m, or 0 for mean squares.
  std::array<double, 3> m_Covariance{}; ///< The sums of f * f, m * m and f * m about them.
};

} // namespace voxa::detail
