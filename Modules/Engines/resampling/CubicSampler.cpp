// Cubic interpolation, from spline coefficients. The loops are plain, and the compiler vectorises them.

#include <algorithm>
#include <cmath>

#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {
namespace {

/// The four taps along one axis, for each of a run of indices.
template <typename Work>
struct AxisTaps {
  void Find(const double* indices, std::int64_t count, std::int64_t start, bool isLinear) {
    constexpr double kRounder = 0x1.8p52;
    constexpr Work kSixth = Work{1} / 6;
    const auto second = static_cast<double>(start + 1);
    for (std::int64_t i = 0; i < count; ++i) {
      const double coarse = static_cast<float>(indices[i]); // Stock ITK's choice of pixels.
      const double nearest = coarse + kRounder - kRounder;
      const double before = nearest - (nearest > coarse ? 1.0 : 0.0);
      const auto t = static_cast<Work>(indices[i] - before);
      first[i] = before - second;
      weights[3][i] = kSixth * t * t * t;
      weights[0][i] = kSixth + Work{0.5} * t * (t - 1) - weights[3][i];
      weights[2][i] = t + weights[0][i] - 2 * weights[3][i];
      weights[1][i] = 1 - weights[0][i] - weights[2][i] - weights[3][i];
    }
    for (std::int64_t i = 0; isLinear && i < count; ++i) {
      weights[0][i] = weights[3][i] = 0;
      weights[2][i] = static_cast<Work>(indices[i] - second - first[i]);
      weights[1][i] = 1 - weights[2][i];
    }
  }

  std::array<double, kSampleRun> first; ///< Counted from the start of the line.
  std::array<std::array<Work, kSampleRun>, 4> weights;
};

std::int64_t Mirror(std::int64_t pixel, std::int64_t length) {
  const std::int64_t fromEnd = std::abs(length - 1 - std::abs(pixel));
  return std::min(std::abs(length - 1 - fromEnd), length - 1);
}

template <typename Work, int Dimension>
class CubicRun {
public:
  // NOLINTNEXTLINE(*-member-init): the taps are large, and are written here.
  CubicRun(const Volume& coefficients, const Sampling& sampling, const Places& indices, std::int64_t count)
      : m_Coefficients(reinterpret_cast<const Work*>(coefficients.host)), m_Size(coefficients.box.size) {
    for (int axis = 0; axis < Dimension; ++axis) {
      m_Taps[axis].Find(indices[axis], count, coefficients.box.start[axis],
                        sampling.exceptions[axis].has_value());
    }
  }

  Work operator[](std::int64_t i) const {
    Extent first{};
    bool isInner = true;
    for (int axis = 0; axis < Dimension; ++axis) {
      first[axis] = static_cast<std::int64_t>(m_Taps[axis].first[i]);
      isInner = isInner && first[axis] >= 0 && first[axis] + 4 <= m_Size[axis];
    }
    return isInner ? Sum<false>(first, i) : Sum<true>(first, i);
  }

private:
  /// Double adds term by term, as stock ITK does. Float keeps a sum for each column, which is much quicker.
  template <bool Mirrors>
  Work Sum(const Extent& first, std::int64_t i) const {
    constexpr bool kIsOrdered = std::is_same_v<Work, double>;
    const auto place = [&](int axis, int tap) {
      return Mirrors && axis < Dimension ? Mirror(first[axis] + tap, m_Size[axis]) : first[axis] + tap;
    };
    const auto weight = [&](int axis, int tap) {
      return axis < Dimension ? m_Taps[axis].weights[tap][i] : 1;
    };
    std::array<Work, 4> sums{};
    for (int z = 0; z < (Dimension == 3 ? 4 : 1); ++z) {
      for (int y = 0; y < 4; ++y) {
        const Work* row = m_Coefficients + (place(2, z) * m_Size[1] + place(1, y)) * m_Size[0];
#pragma GCC unroll 1
        for (int x = 0; x < (kIsOrdered ? 0 : 4); ++x) {
          sums[x] += weight(1, y) * weight(2, z) * row[place(0, x)];
        }
        for (int x = 0; x < (kIsOrdered ? 4 : 0); ++x) {
          sums[0] += weight(0, x) * weight(1, y) * weight(2, z) * row[place(0, x)];
        }
      }
    }
    return kIsOrdered ? sums[0]
                      : sums[0] * weight(0, 0) + sums[1] * weight(0, 1) + sums[2] * weight(0, 2) +
                            sums[3] * weight(0, 3);
  }

  const Work* m_Coefficients;
  Extent m_Size;
  std::array<AxisTaps<Work>, 3> m_Taps;
};

template <typename Work, int Dimension>
void SampleAs(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out) {
  const Sampling sampling = source.sampling;
  const Domain domain(source.bounds);
  const CubicRun<Work, Dimension> values(source.image, sampling, indices.Get(), count);
  for (std::int64_t i = 0; i < count; ++i) {
    out[i] = domain.Holds(indices.At(i))
                 ? std::clamp(sampling.gain * values[i], sampling.lower, sampling.upper)
                 : sampling.fill;
  }
}

} // namespace

void SampleCubic(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out) {
  const bool isFlat = source.sampling.dimension == 2;
  const auto sample = source.image.format.type == PixelType::Float32
                          ? (isFlat ? SampleAs<float, 2> : SampleAs<float, 3>)
                          : (isFlat ? SampleAs<double, 2> : SampleAs<double, 3>);
  sample(source, indices, count, out);
}

} // namespace voxa::detail::cpu
