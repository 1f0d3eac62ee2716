#include "Sampler.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace voxa::detail::cpu {
namespace {

template <typename Pixel>
double Nearest(const Pixel* pixels, const Box& box, const Triple& index) {
  Extent nearest{};
  for (int axis = 0; axis < 3; ++axis) {
    nearest[axis] = std::clamp(Floor(index[axis] + 0.5), box.start[axis], box.End(axis) - 1);
  }
  return pixels[box.Offset(nearest)];
}

/// A neighbour whose weight is 0 is not read, since it may be NaN.
template <typename Real, typename Pixel>
Real Linear(const Pixel* pixels, const Box& box, const Triple& index) {
  Extent steps{};
  std::array<Real, 3> fractions{};
  std::int64_t stride = 1;
  for (int axis = 0; axis < 3; stride *= box.size[axis++]) {
    const std::int64_t before =
        std::clamp(Floor(index[axis] + kFloorNudge), box.start[axis], box.End(axis) - 1);
    const double fraction = index[axis] - static_cast<double>(before);
    fractions[axis] = static_cast<Real>(fraction);
    steps[axis] = fraction > 0 && before + 1 < box.End(axis) ? stride : 0;
    pixels += (before - box.start[axis]) * stride;
  }
  const auto mix = [&](int axis, const Pixel* first, const auto& read) -> Real {
    const Real value = read(first);
    return steps[axis] == 0 ? value : value + (read(first + steps[axis]) - value) * fractions[axis];
  };
  const auto pixel = [](const Pixel* at) { return static_cast<Real>(*at); };
  const auto alongX = [&](const Pixel* at) { return mix(0, at, pixel); };
  const auto alongY = [&](const Pixel* at) { return mix(1, at, alongX); };
  return mix(2, pixels, alongY);
}

template <typename Work>
struct CubicTaps {
  std::array<std::int64_t, 4> offsets{};
  std::array<Work, 4> weights{1, 0, 0, 0};

  CubicTaps() = default;
  CubicTaps(double index, std::int64_t start, std::int64_t length, std::int64_t stride) {
    const std::int64_t before = Floor(static_cast<float>(index)); // Stock ITK's choice of pixels.
    const auto t = static_cast<Work>(index - static_cast<double>(before));
    constexpr Work kSixth = Work{1} / 6;
    weights[3] = kSixth * t * t * t;
    weights[0] = kSixth + Work{0.5} * t * (t - 1) - weights[3];
    weights[2] = t + weights[0] - 2 * weights[3];
    weights[1] = 1 - weights[0] - weights[2] - weights[3];
    for (int tap = 0; tap < 4; ++tap) {
      const std::int64_t fromEnd = std::abs(length - 1 - std::abs(before - start - 1 + tap));
      offsets[tap] = std::min(std::abs(length - 1 - fromEnd), length - 1) * stride;
    }
  }
};

template <typename Work>
Work Cubic(const Work* coefficients, const Box& box, int dimension, const Triple& index) {
  const CubicTaps<Work> x(index[0], box.start[0], box.size[0], 1);
  const CubicTaps<Work> y(index[1], box.start[1], box.size[1], box.size[0]);
  const auto z = dimension == 3
                     ? CubicTaps<Work>(index[2], box.start[2], box.size[2], box.size[0] * box.size[1])
                     : CubicTaps<Work>();
  // Double adds term by term, as stock ITK does. Float keeps a sum for each column, which is much quicker.
  constexpr bool kIsOrdered = std::is_same_v<Work, double>;
  std::array<Work, 4> sums{};
  for (int k = 0; k < (dimension == 3 ? 4 : 1); ++k) {
    for (int j = 0; j < 4; ++j) {
      const Work* row = coefficients + z.offsets[k] + y.offsets[j];
      for (int i = 0; i < 4; ++i) {
        const Work weight = (kIsOrdered ? x.weights[i] * y.weights[j] : y.weights[j]) * z.weights[k];
        sums[kIsOrdered ? 0 : i] += weight * row[x.offsets[i]];
      }
    }
  }
  return kIsOrdered ? sums[0]
                    : sums[0] * x.weights[0] + sums[1] * x.weights[1] + sums[2] * x.weights[2] +
                          sums[3] * x.weights[3];
}

} // namespace

template <typename Work>
Sampler<Work>::Sampler(const Sampling& sampling, const Volume& image, const Box& bounds)
    : m_Sampling(sampling), m_Image(image), m_Domain(bounds) {}

template <typename Work>
void Sampler<Work>::operator()(const PlaceBuffer& indices, std::int64_t count, Work* out) const {
  VisitPixelType(m_Image.format.type, [&](auto zero) { this->Sample<decltype(zero)>(indices, count, out); });
}

template <typename Work>
template <typename Pixel>
void Sampler<Work>::Sample(const PlaceBuffer& indices, std::int64_t count, Work* out) const {
  const auto* pixels = reinterpret_cast<const Pixel*>(m_Image.host);
  const Box box = m_Image.box;
  const auto readEach = [&](bool onlyNaN, const auto& read) {
    for (std::int64_t i = 0; i < count; ++i) {
      if (!onlyNaN || std::isnan(out[i])) {
        const Triple index = indices.At(i);
        out[i] = static_cast<Work>(m_Domain.Holds(index)
                                       ? std::clamp<double>(read(index), m_Sampling.lower, m_Sampling.upper)
                                       : m_Sampling.fill);
      }
    }
  };

  if (m_Sampling.interpolation == Interpolation::Nearest) {
    PickInside<Pixel>(indices, count, out);
    readEach(true, [&](const Triple& index) { return Nearest(pixels, box, index); });
  } else if (m_Sampling.interpolation == Interpolation::Cubic) {
    if constexpr (std::is_same_v<Pixel, Work>) {
      readEach(false, [&](const Triple& index) {
        return m_Sampling.gain * Cubic(pixels, box, m_Sampling.dimension, index);
      });
    }
  } else if (InterpolateInside<Pixel>(indices, count, out)) {
    readEach(true, [&](const Triple& index) {
      const double value = Linear<Work>(pixels, box, index);
      return std::isfinite(value) ? value : Linear<double>(pixels, box, index); // Float may have overflowed.
    });
  }
}

template <typename Work>
template <typename Pixel>
void Sampler<Work>::PickInside(const PlaceBuffer& indices, std::int64_t count, Work* out) const {
  const double* offsets = m_Offsets[0];
  const Work* marks = m_Fractions[0];
  m_Rows.samples.locate(indices.Get(), m_Image.box, m_Sampling, count, m_Offsets[0],
                        {m_Fractions[0], m_Fractions[1], m_Fractions[2]});
  const auto* pixels = reinterpret_cast<const Pixel*>(m_Image.host);
  for (std::int64_t i = 0; i < count; ++i) {
    out[i] = static_cast<Work>(pixels[static_cast<std::int64_t>(offsets[i])]);
  }
  std::transform(
      out, out + count, marks, out,
      [lower = static_cast<Work>(m_Sampling.lower), upper = static_cast<Work>(m_Sampling.upper)](
          Work value, Work mark) { return std::isnan(mark) ? mark : std::clamp(value, lower, upper); });
}

template <typename Work>
template <typename Pixel>
bool Sampler<Work>::InterpolateInside(const PlaceBuffer& indices, std::int64_t count, Work* out) const {
  const Box& box = m_Image.box;
  const int dimension = m_Sampling.dimension;
  if (*std::min_element(box.size.begin(), box.size.begin() + dimension) < 2) {
    std::fill_n(out, count, NAN);
    return true;
  }
  const std::array<Work*, 3> fractions = {m_Fractions[0], m_Fractions[1], m_Fractions[2]};
  const double* offsets = m_Offsets[0];
  m_Rows.samples.locate(indices.Get(), box, m_Sampling, count, m_Offsets[0], fractions);

  const std::int64_t row = box.size[0];
  const std::int64_t slice = dimension == 3 ? row * box.size[1] : 0;
  std::array<std::array<Pixel, 2 * kSampleRun>, 4> gathered; // NOLINT(*-member-init): it is written first.
  const auto* pixels = reinterpret_cast<const Pixel*>(m_Image.host);
  for (std::int64_t i = 0; i < count; ++i) {
    const Pixel* first = pixels + static_cast<std::int64_t>(offsets[i]);
    for (int pair = 0; pair < 4; ++pair) {
      std::memcpy(&gathered[pair][2 * i], first + pair % 2 * row + pair / 2 * slice, 2 * sizeof(Pixel));
    }
  }
  std::array<const Work*, 4> pairs{};
  for (int pair = 0; pair < 4; ++pair) {
    if constexpr (std::is_same_v<Pixel, Work>) {
      pairs[pair] = gathered[pair].data();
    } else {
      m_Rows.load(reinterpret_cast<const std::byte*>(gathered[pair].data()), m_Image.format.type, 2 * count,
                  1, m_Pairs[pair]);
      pairs[pair] = m_Pairs[pair];
    }
  }
  return m_Rows.samples.blend(pairs, fractions, static_cast<Work>(m_Sampling.lower),
                              static_cast<Work>(m_Sampling.upper), count, out);
}

template class Sampler<float>;
template class Sampler<double>;

} // namespace voxa::detail::cpu
