// Highway compiles this file once for each instruction set. The loops are plain, and the compiler vectorises
// them.

#include <algorithm>
#include <cmath>
#include <limits>

#include "Rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "SampleRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

/// Adds one axis's part to the offsets, which become NaN where the box lacks a pixel.
template <typename Work>
void LocateAlong(const double* HWY_RESTRICT indices, double nudge, double first, double last, double stride,
                 std::size_t count, double* HWY_RESTRICT offsets, Work* HWY_RESTRICT fractions) {
  for (std::size_t i = 0; i < count; ++i) {
    const double before = std::floor(indices[i] + nudge);
    const double fraction = indices[i] - before;
    fractions[i] = static_cast<Work>(fraction > 0 ? fraction : 0);
    const double part = before <= last ? (before - first) * stride : NAN;
    offsets[i] += before >= first ? part : NAN;
  }
}

template <typename Work>
void Locate(const Places& indices, const Box& box, const Sampling& sampling, std::size_t count,
            double* HWY_RESTRICT offsets, const std::array<Work*, 3>& fractions) {
  std::fill_n(offsets, count, 0);
  const bool isNearest = sampling.interpolation == Interpolation::Nearest;
  std::int64_t stride = 1;
  for (int axis = 0; axis < sampling.dimension; stride *= box.size[axis++]) {
    LocateAlong(indices[axis], isNearest ? 0.5 : kFloorNudge, static_cast<double>(box.start[axis]),
                static_cast<double>(box.End(axis) - (isNearest ? 1 : 2)), static_cast<double>(stride), count,
                offsets, fractions[axis]);
  }
  Work* HWY_RESTRICT alongX = fractions[0];
  for (std::size_t i = 0; i < count; ++i) {
    alongX[i] += static_cast<Work>(offsets[i] * 0);
    offsets[i] = offsets[i] >= 0 ? offsets[i] : 0;
  }
}

template <typename Work>
bool Blend(const std::array<const Work*, 4>& pairs, const std::array<Work*, 3>& fractions, Work lower,
           Work upper, std::size_t count, Work* HWY_RESTRICT out) {
  const auto mix = [](Work a, Work b, Work fraction) HWY_ATTR { return a + (b - a) * fraction; };
  const auto [p0, p1, p2, p3] = pairs;
  const auto [x, y, z] = fractions;
  int unfit = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Work near = mix(mix(p0[2 * i], p0[2 * i + 1], x[i]), mix(p1[2 * i], p1[2 * i + 1], x[i]), y[i]);
    const Work far = mix(mix(p2[2 * i], p2[2 * i + 1], x[i]), mix(p3[2 * i], p3[2 * i + 1], x[i]), y[i]);
    const Work value = mix(near, far, z[i]);
    const Work raised = value < lower ? lower : value;
    const bool isFinite = std::abs(value) <= std::numeric_limits<Work>::max();
    out[i] = isFinite ? (raised > upper ? upper : raised) : std::numeric_limits<Work>::quiet_NaN();
    unfit += isFinite ? 0 : 1;
  }
  return unfit != 0;
}

void Spread(const Triple& start, const Triple& span, const double* shares, std::size_t count,
            const Places& out) {
  for (int axis = 0; axis < 3; ++axis) {
    double* HWY_RESTRICT row = out[axis];
    const double from = start[axis];
    const double along = span[axis];
    for (std::size_t i = 0; i < count; ++i) {
      row[i] = from + shares[i] * along;
    }
  }
}

void Lay(const Lattice& lattice, const Extent& first, std::size_t count, const Places& out) {
  const Triple index = ToTriple(first);
  for (int axis = 0; axis < 3; ++axis) {
    double* HWY_RESTRICT row = out[axis];
    const Triple steps = lattice.steps[axis];
    const double origin = lattice.origin[axis];
    for (int i = 0; i < static_cast<int>(count); ++i) {
      row[i] = origin + steps[0] * (index[0] + i) + steps[1] * index[1] + steps[2] * index[2];
    }
  }
}

void Map(const Affine& affine, const Places& points, std::size_t count, const Places& out) {
  const Tag<double> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto x = hn::Sub(hn::LoadU(d, points[0] + i), hn::Set(d, affine.centre[0]));
    const auto y = hn::Sub(hn::LoadU(d, points[1] + i), hn::Set(d, affine.centre[1]));
    const auto z = hn::Sub(hn::LoadU(d, points[2] + i), hn::Set(d, affine.centre[2]));
    for (int axis = 0; axis < 3; ++axis) {
      const Triple& row = affine.matrix[axis];
      const auto two = hn::Add(hn::Mul(hn::Set(d, row[0]), x), hn::Mul(hn::Set(d, row[1]), y));
      const auto three = hn::Add(two, hn::Mul(hn::Set(d, row[2]), z));
      hn::StoreU(hn::Add(three, hn::Set(d, affine.offset[axis])), d, out[axis] + i);
    }
  }
}

} // namespace

template <typename Work>
SampleFunctions<Work> GetSampleFunctions() {
  return {Locate<Work>, Blend<Work>};
}
template SampleFunctions<float> GetSampleFunctions();
template SampleFunctions<double> GetSampleFunctions();

PlaceFunctions GetPlaceFunctions() {
  return {Spread, Lay, Map};
}

} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
