#include "Sampler.h"

#include <algorithm>
#include <cmath>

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
template <typename Pixel>
double Linear(const Pixel* pixels, const Box& box, const Triple& index) {
  Extent steps{};
  Triple fractions{};
  std::int64_t stride = 1;
  for (int axis = 0; axis < 3; stride *= box.size[axis++]) {
    const std::int64_t before =
        std::clamp(Floor(index[axis] + kFloorNudge), box.start[axis], box.End(axis) - 1);
    const double fraction = index[axis] - static_cast<double>(before);
    fractions[axis] = fraction;
    steps[axis] = fraction > 0 && before + 1 < box.End(axis) ? stride : 0;
    pixels += (before - box.start[axis]) * stride;
  }
  const auto mix = [&](int axis, const Pixel* first, const auto& read) {
    const double value = read(first);
    return steps[axis] == 0 ? value : value + (read(first + steps[axis]) - value) * fractions[axis];
  };
  const auto pixel = [](const Pixel* at) { return static_cast<double>(*at); };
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

template <typename Work>
void SampleCubic(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out) {
  const Sampling& sampling = source.sampling;
  const auto* coefficients = reinterpret_cast<const Work*>(source.image.host);
  const Domain domain(source.bounds);
  for (std::int64_t i = 0; i < count; ++i) {
    const Triple index = indices.At(i);
    out[i] =
        domain.Holds(index)
            ? std::clamp(sampling.gain * Cubic(coefficients, source.image.box, sampling.dimension, index),
                         sampling.lower, sampling.upper)
            : sampling.fill;
  }
}

} // namespace

void Sample(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out,
            double* isInside) {
  const Sampling& sampling = source.sampling;
  const Volume& image = source.image;
  if (sampling.interpolation == Interpolation::Cubic) {
    return (image.format.type == PixelType::Float32 ? SampleCubic<float>
                                                    : SampleCubic<double>)(source, indices, count, out);
  }
  const std::uint32_t groups = CurrentRowLibrary().samples.read(source, indices.Get(), count, out, isInside);
  VisitPixelType(image.format.type, [&](auto zero) {
    using Pixel = decltype(zero);
    const auto read = sampling.interpolation == Interpolation::Linear ? Linear<Pixel> : Nearest<Pixel>;
    for (std::int64_t i = 0; i < count && groups >> i / kSampleGroup != 0; ++i) {
      if ((groups >> i / kSampleGroup & 1) == 0) {
        i += kSampleGroup - 1;
      } else if (isInside[i] != 0 && std::isnan(out[i])) {
        out[i] = std::clamp(read(reinterpret_cast<const Pixel*>(image.host), image.box, indices.At(i)),
                            sampling.lower, sampling.upper);
      }
    }
  });
}

} // namespace voxa::detail::cpu
