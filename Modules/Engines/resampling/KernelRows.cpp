// Splines and windowed sincs. Highway compiles this file once for each instruction set, and the compiler
// vectorises the plain loops that find the weights.

#include "Engines/resampling/KernelRows.h"

#include <algorithm>
#include <cmath>

#include "Engines/resampling/Sampler.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/resampling/KernelRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

constexpr int kMostTaps = 2 * KernelShape::kLargestRadius;
constexpr double kPi = 3.141592653589793;

using RunOfReals = std::array<double, kSampleRun>;

/// The taps along one axis, for each of a run of indices.
struct AxisTaps {
  RunOfReals first;
  std::array<RunOfReals, kMostTaps> weights;
};

HWY_INLINE double NearestWhole(double value) {
  constexpr double kRounder = 0x1.8p52;
  return value + kRounder - kRounder;
}

HWY_INLINE double WholeBelow(double value) {
  const double nearest = NearestWhole(value);
  return nearest - (nearest > value ? 1.0 : 0.0);
}

/// The cubic has stock's order of operations. Any other order is built up from the one below it.
void FindSplineTaps(int order, const double* HWY_RESTRICT indices, std::int64_t count, AxisTaps& taps) {
  RunOfReals fractions; // NOLINT(*-member-init): it is written first.
  const float half = order % 2 == 0 ? 0.5F : 0.0F;
  const int before = order / 2;
  auto& weights = taps.weights;
  for (std::int64_t i = 0; i < count; ++i) {
    const double centre = WholeBelow(static_cast<float>(indices[i]) + half); // Stock's choice of pixels.
    taps.first[i] = centre - before;
    fractions[i] = indices[i] - centre + half;
    weights[0][i] = 1;
  }
  if (order == 3) {
    constexpr double kSixth = 1.0 / 6;
    for (std::int64_t i = 0; i < count; ++i) {
      const double t = fractions[i];
      weights[3][i] = kSixth * t * t * t;
      weights[0][i] = kSixth + 0.5 * t * (t - 1) - weights[3][i];
      weights[2][i] = t + weights[0][i] - 2 * weights[3][i];
      weights[1][i] = 1 - weights[0][i] - weights[2][i] - weights[3][i];
    }
    return;
  }
  for (int degree = 1; degree <= order; ++degree) {
    const double share = 1.0 / degree;
    weights[degree].fill(0);
    for (int tap = degree; tap >= 0; --tap) {
      for (std::int64_t i = 0; i < count; ++i) {
        const double fromLeft = tap > 0 ? (fractions[i] + (degree - tap)) * weights[tap - 1][i] : 0;
        weights[tap][i] = (fromLeft + (tap + 1 - fractions[i]) * weights[tap][i]) * share;
      }
    }
  }
}

/// Taylor's series, for angles up to a right one. With `First` 1 it is the sine over the angle, and with 0
/// the cosine.
template <int First, int Term = 1>
HWY_INLINE double Series(double square) {
  constexpr double kFactor = 1.0 / ((2 * Term + First - 1) * (2 * Term + First));
  if constexpr (Term > 11) {
    return 1;
  } else {
    return 1 - square * kFactor * Series<First, Term + 1>(square);
  }
}

/// A tap lies a whole number of pixels from the nearest one, so one sine and one cosine serve them all.
void FindSincTaps(const KernelShape& kernel, const double* HWY_RESTRICT indices, std::int64_t count,
                  AxisTaps& taps) {
  const int radius = kernel.radius;
  const double rate = kPi / (kernel.window == SincWindow::Cosine ? 2 * radius : radius);
  RunOfReals offsets, waves, sines, cosines; // NOLINT(*-member-init, *-isolate-declaration)
  for (std::int64_t i = 0; i < count; ++i) {
    const double offset = indices[i] - NearestWhole(indices[i]);
    offsets[i] = std::abs(offset) > 1e-100 ? offset : 0;
    taps.first[i] = NearestWhole(indices[i]) - (offsets[i] < 0 ? radius : radius - 1);
    waves[i] = offset * Series<1>(kPi * offset * kPi * offset);
    sines[i] = rate * offset * Series<1>(rate * offset * rate * offset);
    cosines[i] = Series<0>(rate * offset * rate * offset);
  }

  // Each window is a sum of 1, the cosine and its square, the distance's square, and a sinc.
  constexpr std::array<std::array<double, 5>, 5> kWindows = {
      {{0, 1, 0, 0, 0}, {0.54, 0.46, 0, 0, 0}, {1, 0, 0, -1, 0}, {0, 0, 0, 0, 1}, {0.34, 0.5, 0.16, 0, 0}}};
  const std::array<double, 5> parts = kWindows[static_cast<std::size_t>(kernel.window)];
  const double ofSquare = parts[3] / (radius * radius);
  const double ofSinc = parts[4] / rate;
  for (int tap = 0; tap < 2 * radius; ++tap) {
    const int whole = radius - 1 - tap; // From the pixel below the index.
    const std::array<double, 4> turns = {std::cos(rate * whole), std::sin(rate * whole),
                                         std::cos(rate * (whole + 1)), std::sin(rate * (whole + 1))};
    const double sign = whole % 2 == 0 ? 1 : -1;
    for (std::int64_t i = 0; i < count; ++i) {
      const bool isBelow = offsets[i] < 0;
      const double distance = offsets[i] + (isBelow ? whole + 1.0 : whole + 0.0);
      const double inverse = 1 / distance;
      const double along = isBelow ? turns[2] : turns[0];
      const double across = isBelow ? turns[3] : turns[1];
      const double cosine = cosines[i] * along - sines[i] * across;
      const double window = parts[0] + (parts[1] + parts[2] * cosine) * cosine +
                            ofSquare * distance * distance +
                            ofSinc * (sines[i] * along + cosines[i] * across) * inverse;
      const double weight = window * waves[i] * (isBelow ? -sign : sign) * inverse;
      taps.weights[tap][i] = offsets[i] != 0 ? weight : whole == 0 ? 1.0 : 0.0;
    }
  }
  if (kernel.sumsToOne) {
    RunOfReals totals{};
    for (int tap = 0; tap < 2 * radius; ++tap) {
      std::transform(totals.begin(), totals.begin() + count, taps.weights[tap].begin(), totals.begin(),
                     std::plus());
    }
    for (int tap = 0; tap < 2 * radius; ++tap) {
      RunOfReals& weights = taps.weights[tap];
      std::transform(weights.begin(), weights.begin() + count, totals.begin(), weights.begin(),
                     std::divides());
    }
  }
}

void FindTaps(const Sampling& sampling, int axis, const double* indices, std::int64_t count, AxisTaps& taps) {
  sampling.interpolation == Interpolation::Sinc ? FindSincTaps(sampling.kernel, indices, count, taps)
                                                : FindSplineTaps(sampling.kernel.order, indices, count, taps);
  if (sampling.exceptions[axis]) {
    const int below = sampling.Taps() / 2 - 1;
    std::fill_n(taps.weights.begin(), sampling.Taps(), RunOfReals{});
    for (std::int64_t i = 0; i < count; ++i) {
      taps.weights[below + 1][i] = indices[i] - (taps.first[i] + below);
      taps.weights[below][i] = 1 - taps.weights[below + 1][i];
    }
  }
}

/// `Taps` and `Axes` are 0 if they are only known at run time.
template <typename Work, int Taps, int Axes>
class KernelRun {
public:
  KernelRun(const Source& source, const std::array<AxisTaps, 3>& taps)
      : m_Sampling(source.sampling),
        m_Pixels(reinterpret_cast<const Work*>(source.image.host)),
        m_Box(source.image.box),
        m_Axes(taps),
        m_Taps(source.sampling.Taps()) {}

  HWY_INLINE double operator[](std::int64_t i) const {
    Extent first{};
    bool isInner = true;
    for (int axis = 0; axis < Dimension(); ++axis) {
      first[axis] = static_cast<std::int64_t>(m_Axes[axis].first[i]) - m_Box.start[axis];
      isInner = isInner && first[axis] >= 0 && first[axis] + Width() <= m_Box.size[axis];
    }
    const std::int64_t row = m_Box.size[0];
    const std::int64_t slice = row * m_Box.size[1];
    const std::int64_t corner = first[2] * slice + first[1] * row + first[0];
    if (isInner && m_Sampling.isOrdered) {
      return SumInOrder(m_Pixels + corner, row, slice, i);
    }
    const bool hasRoom =
        corner + (Depth() - 1) * slice + (Width() - 1) * row + Width() + kLanes <= m_Box.Pixels();
    return isInner && hasRoom ? SumColumns(m_Pixels + corner, row, slice, i) : SumTerms(first, i);
  }

private:
  static constexpr int kLanes = 4;

  int Width() const { return Taps > 0 ? Taps : m_Taps; }
  int Dimension() const { return Axes > 0 ? Axes : m_Sampling.dimension; }
  int Depth() const { return Dimension() == 3 ? Width() : 1; }

  /// A vector holds neighbours along x, and may reach beyond the taps.
  HWY_INLINE double SumColumns(const Work* corner, std::int64_t row, std::int64_t slice,
                               std::int64_t i) const {
    const hn::CappedTag<Work, kLanes> d;
    std::array<Work, kMostTaps> columns; // NOLINT(*-member-init): it is written first.
    for (int x = 0; x < Width(); x += static_cast<int>(hn::Lanes(d))) {
      auto total = hn::Zero(d);
      for (int z = 0; z < Depth(); ++z) {
        auto sum = hn::Zero(d);
        for (int y = 0; y < Width(); ++y) {
          sum = hn::MulAdd(hn::Set(d, static_cast<Work>(m_Axes[1].weights[y][i])),
                           hn::LoadU(d, corner + z * slice + y * row + x), sum);
        }
        total = hn::MulAdd(hn::Set(d, static_cast<Work>(m_Axes[2].weights[z][i])), sum, total);
      }
      hn::StoreU(total, d, &columns[x]);
    }
    double sum = 0;
    for (int x = 0; x < Width(); ++x) {
      sum += m_Axes[0].weights[x][i] * columns[x];
    }
    return sum;
  }

  /// Term by term, as stock ITK adds them.
  HWY_INLINE double SumInOrder(const Work* corner, std::int64_t row, std::int64_t slice,
                               std::int64_t i) const {
    double sum = 0;
    for (int z = 0; z < Depth(); ++z) {
      for (int y = 0; y < Width(); ++y) {
        for (int x = 0; x < Width(); ++x) {
          sum += m_Axes[0].weights[x][i] * m_Axes[1].weights[y][i] * m_Axes[2].weights[z][i] *
                 corner[z * slice + y * row + x];
        }
      }
    }
    return sum;
  }

  /// The same near the border.
  double SumTerms(const Extent& first, std::int64_t i) const {
    std::array<std::array<std::int64_t, kMostTaps>, 3> offsets; // NOLINT(*-member-init)
    std::array<std::array<double, kMostTaps>, 3> weights;       // NOLINT(*-member-init)
    std::int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= m_Box.size[axis++]) {
      const std::int64_t last = m_Box.size[axis] - 1;
      for (int tap = 0; tap < (axis < 2 ? Width() : Depth()); ++tap) {
        const std::int64_t pixel = first[axis] + tap;
        const std::int64_t mirrored = std::abs(last - std::abs(last - std::abs(pixel)));
        const std::int64_t read = std::clamp<std::int64_t>(
            m_Sampling.interpolation == Interpolation::Sinc ? pixel : mirrored, 0, last);
        offsets[axis][tap] = read * stride;
        weights[axis][tap] =
            read != pixel && m_Sampling.kernel.isZeroOutside ? 0 : m_Axes[axis].weights[tap][i];
      }
    }
    double sum = 0;
    for (int z = 0; z < Depth(); ++z) {
      for (int y = 0; y < Width(); ++y) {
        const Work* row = m_Pixels + offsets[2][z] + offsets[1][y];
        for (int x = 0; x < Width(); ++x) {
          sum += weights[0][x] * weights[1][y] * weights[2][z] * row[offsets[0][x]];
        }
      }
    }
    return sum;
  }

  const Sampling& m_Sampling;
  const Work* m_Pixels;
  Box m_Box;
  const std::array<AxisTaps, 3>& m_Axes;
  int m_Taps;
};

template <typename Work, int Taps, int Axes>
void SumRun(const Source& source, const std::array<AxisTaps, 3>& taps, const Places& indices,
            std::int64_t count, double* HWY_RESTRICT out) {
  const Sampling& sampling = source.sampling;
  const Domain domain(source.bounds);
  const KernelRun<Work, Taps, Axes> values(source, taps);
  for (std::int64_t i = 0; i < count; ++i) {
    out[i] = domain.Holds({indices[0][i], indices[1][i], indices[2][i]})
                 ? std::clamp(sampling.gain * values[i], sampling.lower, sampling.upper)
                 : sampling.fill;
  }
}

template <typename Work>
auto SumRunOf(const Sampling& sampling) {
  if (sampling.Taps() == 4) {
    return sampling.dimension == 2 ? &SumRun<Work, 4, 2> : &SumRun<Work, 4, 3>;
  }
  return sampling.Taps() == 6 ? &SumRun<Work, 6, 0> : &SumRun<Work, 0, 0>;
}

void SampleThroughKernel(const Source& source, const Places& indices, std::int64_t count, double* out) {
  const Sampling& sampling = source.sampling;
  std::array<AxisTaps, 3> taps; // NOLINT(*-member-init): it is large, and is written first.
  taps[2].weights[0].fill(1);
  for (int axis = 0; axis < sampling.dimension; ++axis) {
    FindTaps(sampling, axis, indices[axis], count, taps[axis]);
  }
  (source.image.format.type == PixelType::Float32 ? SumRunOf<float>(sampling) : SumRunOf<double>(sampling))(
      source, taps, indices, count, out);
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(KernelRows, SampleThroughKernel)
