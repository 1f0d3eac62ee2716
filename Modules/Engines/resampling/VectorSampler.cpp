// Reads pixels that have components.

#include <algorithm>

#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {
namespace {

/// `Components` is 0 if it is only known at run time.
template <typename Pixel, int Components>
void SampleEach(const Source& source, const Places& indices, std::int64_t count, double* const* rows) {
  const Sampling sampling = source.sampling;
  const int components = Components > 0 ? Components : source.image.format.components;
  const Box box = source.image.box;
  const Domain domain(source.bounds);
  const Extent strides = {components, components * box.size[0], components * box.size[0] * box.size[1]};
  const bool isLinear = sampling.interpolation == Interpolation::Linear;
  const auto mix = [](double a, double b, double fraction) { return a + (b - a) * fraction; };
  for (std::int64_t i = 0; i < count; ++i) {
    const Triple index = {indices[0][i], indices[1][i], indices[2][i]};
    if (!domain.Holds(index)) {
      std::for_each_n(rows, components, [&](double* row) { row[i] = sampling.fill; });
      continue;
    }
    const auto* pixel = reinterpret_cast<const Pixel*>(source.image.host);
    Triple t{};
    Extent steps{}; // A neighbour whose weight is 0 is not read, since it may be NaN.
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t before =
          std::max(Floor(index[axis] + (isLinear ? kFloorNudge : 0.5)), box.start[axis]);
      const std::int64_t last = box.End(axis) - 1;
      t[axis] = index[axis] - static_cast<double>(before);
      steps[axis] = isLinear && t[axis] > 0 && before < last ? strides[axis] : 0;
      pixel += (std::min(before, last) - box.start[axis]) * strides[axis];
    }
    const auto [x, y, z] = steps;
    for (int component = 0; component < components; ++component, ++pixel) {
      const double near = mix(mix(pixel[0], pixel[x], t[0]), mix(pixel[y], pixel[y + x], t[0]), t[1]);
      const double far =
          mix(mix(pixel[z], pixel[z + x], t[0]), mix(pixel[z + y], pixel[z + y + x], t[0]), t[1]);
      rows[component][i] =
          std::clamp(x + y + z == 0 ? *pixel : mix(near, far, t[2]), sampling.lower, sampling.upper);
    }
  }
}

} // namespace

void SampleVectors(const Source& source, const PlaceBuffer& indices, std::int64_t count,
                   double* const* rows) {
  const PixelFormat format = source.image.format;
  VisitPixelType(format.type, [&](auto zero) {
    using Pixel = decltype(zero);
    if constexpr (std::is_floating_point_v<Pixel>) {
      if (format.components == 3) {
        return SampleEach<Pixel, 3>(source, indices.Get(), count, rows);
      }
    }
    return SampleEach<Pixel, 0>(source, indices.Get(), count, rows);
  });
}

} // namespace voxa::detail::cpu
