// Gaussian interpolation of values and of labels. Each sum is in stock ITK's order, since a last bit settles
// a tie between labels.

#include <algorithm>
#include <cmath>

#include "Backends/CPU/Tiles.h"
#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {
namespace {

/// The radius that has this share of each axis's weight, wherever the index lies in the middle pixel.
Extent RadiusOfShare(const Sampling& sampling, double share) {
  Extent radius{};
  for (int axis = 0; axis < sampling.dimension; ++axis) {
    const auto within = [&](std::int64_t pixels) {
      return std::erf(static_cast<double>(pixels) * sampling.kernel.scales[axis]);
    };
    while (radius[axis] < sampling.GaussianTaps(axis) &&
           (within(radius[axis]) + within(radius[axis] + 1)) / 2 < share) {
      ++radius[axis];
    }
  }
  return radius;
}

template <typename Pixel>
class GaussianWindow {
public:
  explicit GaussianWindow(const Source& source)
      : m_Sampling(source.sampling),
        m_Pixels(reinterpret_cast<const Pixel*>(source.image.host)),
        m_Image(source.image.box),
        m_Majority(RadiusOfShare(source.sampling, 0.81)),
        m_Bulk(RadiusOfShare(source.sampling, 0.97)) {}

  double Value(const Triple& index) {
    const Box window = WindowAt(index);
    FindWeights(window, index, m_Sampling.errorFunction);
    double sum = 0;
    double total = 0;
    ForEachWeightedRow(window, [&](const Pixel* row, const auto& weight) {
      for (std::int64_t x = 0; x < window.size[0]; ++x) {
        sum += row[x] * weight(x);
        total += weight(x);
      }
    });
    return std::clamp(sum / total, m_Sampling.lower, m_Sampling.upper);
  }

  double Label(const Triple& index) {
    return std::clamp<double>(Winner(index), m_Sampling.lower, m_Sampling.upper);
  }

private:
  /// Most pixels are decided by the middle of the window, without stock's slow error function.
  Pixel Winner(const Triple& index) {
    const Box window = WindowAt(index);
    const Box middle{{Floor(index[0] + 0.5), Floor(index[1] + 0.5), Floor(index[2] + 0.5)}, {1, 1, 1}};
    const Box core = Grow(middle, m_Majority);
    if (const Box& decisive = window.Contains(core) ? core : window; IsUniform(decisive)) {
      return m_Pixels[m_Image.Offset(decisive.start)];
    }
    const Box bulk = Intersect(Grow(middle, m_Bulk), window);
    FindWeights(bulk, index, [](double x) { return std::erf(x); });
    if (const Pixel leader = Vote(bulk); IsLeadSafe()) {
      return leader;
    }
    FindWeights(window, index, m_Sampling.errorFunction);
    return Vote(window);
  }

  /// Whether the last vote's leader would win even if all the weight that was not counted went to another.
  bool IsLeadSafe() const {
    constexpr double kErrorOfWeights = 1e-3; // Stock's error function has about 7 digits.
    double uncounted = std::ldexp(1, m_Sampling.dimension);
    double first = 0;
    double second = 0;
    for (const auto& [label, total] : m_Totals) {
      uncounted -= total;
      second = std::max(second, std::min(first, total));
      first = std::max(first, total);
    }
    return first - second > uncounted + kErrorOfWeights;
  }

  Pixel Vote(const Box& window) {
    m_Totals.clear();
    Pixel winner = 0;
    double best = 0;
    ForEachWeightedRow(window, [&](const Pixel* row, const auto& weight) {
      for (std::int64_t x = 0; x < window.size[0];) {
        const Pixel label = row[x];
        double& stored = TotalOf(label);
        double total = stored;
        do {
          total += weight(x++);
        } while (x < window.size[0] && row[x] == label);
        stored = total;
        winner = total > best ? label : winner;
        best = std::max(best, total);
      }
    });
    return winner;
  }

  Box WindowAt(const Triple& index) const {
    const auto rounded = [&](double value) { return m_Sampling.isInFloat ? NearestFloat(value) : value; };
    Box window = m_Image;
    for (int axis = 0; axis < m_Sampling.dimension; ++axis) {
      const double reach = m_Sampling.kernel.reaches[axis];
      window.start[axis] = Floor(rounded(index[axis] + 0.5 - reach));
      window.size[axis] = -Floor(-rounded(index[axis] + 0.5 + reach)) - window.start[axis];
    }
    return Intersect(window, m_Image);
  }

  template <typename ErrorFunction>
  void FindWeights(const Box& window, const Triple& index, const ErrorFunction& errorFunction) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double>& weights = m_Weights[axis];
      weights.assign(std::max<std::int64_t>(window.size[axis], 0), 1);
      if (axis < m_Sampling.dimension) {
        const double scale = m_Sampling.kernel.scales[axis];
        double edge = (-0.5 - index[axis] + static_cast<double>(window.start[axis])) * scale;
        double before = errorFunction(edge);
        for (double& weight : weights) {
          const double after = errorFunction(edge += scale);
          weight = after - std::exchange(before, after);
        }
      }
    }
  }

  template <typename Visit>
  void ForEachWeightedRow(const Box& window, const Visit& visit) const {
    const double* alongX = m_Weights[0].data();
    ForEachRow(window, [&](const Extent& first) {
      const double y = m_Weights[1][first[1] - window.start[1]];
      const double z = m_Weights[2][first[2] - window.start[2]];
      visit(m_Pixels + m_Image.Offset(first), [=](std::int64_t x) { return alongX[x] * y * z; });
    });
  }

  bool IsUniform(const Box& box) const {
    bool isUniform = !box.IsEmpty();
    ForEachRow(box, [&](const Extent& first) {
      const Pixel* row = m_Pixels + m_Image.Offset(first);
      isUniform =
          isUniform && std::count(row, row + box.size[0], m_Pixels[m_Image.Offset(box.start)]) == box.size[0];
    });
    return isUniform;
  }

  double& TotalOf(Pixel label) {
    const auto found = std::find_if(m_Totals.begin(), m_Totals.end(),
                                    [=](const auto& entry) { return entry.first == label; });
    return (found != m_Totals.end() ? *found : m_Totals.emplace_back(label, 0)).second;
  }

  const Sampling& m_Sampling;
  const Pixel* m_Pixels;
  Box m_Image;
  Extent m_Majority; ///< A box of this radius has more than half of the weight,
  Extent m_Bulk;     ///< and one of this radius nearly all.
  std::array<std::vector<double>, 3> m_Weights;
  std::vector<std::pair<Pixel, double>> m_Totals;
};

} // namespace

void SampleGaussian(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out) {
  const Domain domain(source.bounds);
  const bool hasLabels = source.sampling.interpolation == Interpolation::GaussianLabel;
  VisitPixelType(source.image.format.type, [&](auto zero) {
    GaussianWindow<decltype(zero)> window(source);
    for (std::int64_t i = 0; i < count; ++i) {
      const Triple index = indices.At(i);
      out[i] = !domain.Holds(index) ? source.sampling.fill
               : hasLabels          ? window.Label(index)
                                    : window.Value(index);
    }
  });
}

} // namespace voxa::detail::cpu
