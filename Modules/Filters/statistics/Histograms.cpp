// Stock's bins may be empty, out of order or not finite, and its search then has its own ways. So the values
// are counted between all the places where its answer could change, and one value of each such interval is
// put to it.

#include "voxa/detail/filters/Histograms.h"

#include <algorithm>
#include <cmath>

namespace voxa::detail {
namespace {

template <typename Array>
Array One(typename Array::ValueType value) {
  Array array(1);
  array[0] = value;
  return array;
}

double After(double value) {
  return std::nextafter(value, HUGE_VAL);
}

/// The first value above the last edge that stock no longer takes for that edge.
double PastTolerance(double edge) {
  // Near 0 there are too many numbers to step through, so the step grows and then shrinks.
  double past = edge;
  for (double step = std::numeric_limits<double>::epsilon() / 16;
       std::isfinite(past) && itk::Math::AlmostEquals(past, edge);) {
    const bool overshoots = !itk::Math::AlmostEquals(past + step, edge) && past + step > After(past);
    past = overshoots ? past : std::max(past + step, After(past));
    step *= overshoots ? 0.5 : 2;
  }
  return past;
}

std::vector<double> TurningPoints(const StockHistogram& histogram,
                                  const std::optional<std::array<double, 2>>& bounds) {
  std::vector<double> points = histogram.GetDimensionMins(0);
  const double last = histogram.GetDimensionMaxs(0).back();
  points.push_back(last);
  const bool isRegular = std::adjacent_find(points.begin(), points.end(),
                                            [](double a, double b) { return !(a < b); }) == points.end();
  if (isRegular) {
    points.pop_back();
  } else {
    const std::vector<double> edges = points;
    std::transform(edges.begin(), edges.end(), std::back_inserter(points), After);
  }
  points.push_back(PastTolerance(last));
  if (bounds) {
    points.insert(points.end(), {(*bounds)[0], After((*bounds)[1])});
  }
  points.erase(std::remove_if(points.begin(), points.end(), [](double point) { return std::isnan(point); }),
               points.end());
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

/// Keeps the arrays that stock's search takes, since each is an allocation.
class Counter {
public:
  explicit Counter(StockHistogram& histogram) : m_Histogram(histogram) {}

  void Add(double value, std::uint64_t count) {
    m_Value[0] = value;
    if (count != 0 && m_Histogram.GetIndex(m_Value, m_Index)) {
      m_Histogram.IncreaseFrequencyOfIndex(m_Index, count);
    }
  }

private:
  StockHistogram& m_Histogram;
  StockHistogram::MeasurementVectorType m_Value = One<StockHistogram::MeasurementVectorType>(0);
  StockHistogram::IndexType m_Index = One<StockHistogram::IndexType>(0);
};

} // namespace

StockHistogram::Pointer MakeHistogram(std::size_t bins, double lower, double upper) {
  StockHistogram::Pointer histogram = StockHistogram::New();
  auto from = One<StockHistogram::MeasurementVectorType>(lower);
  auto to = One<StockHistogram::MeasurementVectorType>(upper);
  histogram->SetMeasurementVectorSize(1);
  histogram->Initialize(One<StockHistogram::SizeType>(bins), from, to);
  return histogram;
}

void CountInto(StockHistogram& histogram, double value, std::uint64_t count) {
  Counter(histogram).Add(value, count);
}

void CountInto(StockHistogram& histogram, const Surveyor& surveyor, const Sample& sample,
               const std::optional<std::array<double, 2>>& bounds) {
  const std::vector<double> points = TurningPoints(histogram, bounds);
  const std::vector<std::uint64_t> counts = surveyor({sample, Intervals{points}}).counts;
  Counter counter(histogram);
  for (std::size_t interval = 0; interval < counts.size(); ++interval) {
    const double least = interval == 0 ? -HUGE_VAL : points[interval - 1];
    if (!bounds || (least >= (*bounds)[0] && least <= (*bounds)[1])) {
      counter.Add(least, counts[interval]);
    }
  }
}

} // namespace voxa::detail
