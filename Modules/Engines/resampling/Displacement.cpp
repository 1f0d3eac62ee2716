// Every sum here is in stock ITK's order, since a last bit can choose the nearest pixel.

#include "Engines/resampling/Displacement.h"

#include <algorithm>
#include <cmath>

#include "Backends/CPU/Prefetch.h"

namespace voxa::detail::cpu {
namespace {

template <typename Real, int Dimension>
struct Field {
  const Real* values;
  Box box;

  const Real* At(const Extent& index) const { return values + box.Offset(index) * Dimension; }

  /// Stock's transforms in float weigh in float and add in double. Its warp does the opposite.
  template <typename Weight = double, typename Sum = Real>
  Triple Linear(const Triple& index) const {
    Extent before = box.start;
    std::array<Weight, 3> fractions{};
    for (int axis = 0; axis < Dimension; ++axis) {
      before[axis] = Floor(index[axis] + kFloorNudge);
      fractions[axis] = static_cast<Weight>(index[axis] - static_cast<double>(before[axis]));
    }
    std::array<Sum, 3> sum{};
    double total = 0;
    for (int corner = 0; corner < 1 << Dimension && total != 1; ++corner) {
      Extent at = before;
      Weight weight = 1;
      for (int axis = 0; axis < Dimension; ++axis) {
        const int isAfter = corner >> axis & 1;
        at[axis] = std::clamp(before[axis] + isAfter, box.start[axis], box.End(axis) - 1);
        weight = static_cast<Weight>(weight * (isAfter != 0 ? fractions[axis] : 1.0 - fractions[axis]));
      }
      for (int axis = 0; axis < Dimension && weight != 0; ++axis) {
        sum[axis] = static_cast<Sum>(sum[axis] + weight * static_cast<Weight>(At(at)[axis]));
      }
      total += weight;
    }
    return {sum[0], sum[1], sum[2]};
  }

  Triple Extended(Triple index) const {
    for (int axis = 0; axis < Dimension; ++axis) {
      index[axis] = std::fmin(std::fmax(index[axis], static_cast<double>(box.start[axis])),
                              static_cast<double>(box.End(axis) - 1));
    }
    return Linear(index);
  }

  static double Bell(double distance) {
    const double square = distance * distance;
    return distance < 1   ? (4 - 6 * square + 3 * square * distance) / 6
           : distance < 2 ? (8 - 12 * distance + 6 * square - square * distance) / 6
                          : 0;
  }

  Triple Spline(const Triple& index) const {
    Extent first{};
    std::array<std::array<double, 4>, 3> weights{{{}, {}, {1}}};
    for (int axis = 0; axis < Dimension; ++axis) {
      // An index within 4 last bits of the limit counts as 6 below it.
      const auto limit = static_cast<double>(box.size[axis] - 2);
      const double below = limit - std::nextafter(limit, 0);
      const double above = std::nextafter(limit, 2 * limit) - limit;
      if (!(index[axis] >= 1 && index[axis] <= limit + 4 * above)) {
        return {};
      }
      const double at = index[axis] >= limit - 4 * below ? limit - 6 * below : index[axis];
      first[axis] = std::clamp<std::int64_t>(Floor(at + 0.5 - 1.5), 0, box.size[axis] - 4);
      double distance = at - static_cast<double>(first[axis]);
      for (double& weight : weights[axis]) {
        weight = Bell(std::abs(distance--));
      }
    }
    Triple sum{};
    for (int row = 0; row < (Dimension == 3 ? 16 : 4); ++row) {
      const Real* value = At({first[0], first[1] + row % 4, first[2] + row / 4});
      for (const double alongX : weights[0]) {
        const double weight = alongX * weights[1][row % 4] * weights[2][row / 4];
        for (int axis = 0; axis < Dimension; ++axis) {
          sum[axis] += weight * *value++;
        }
      }
    }
    return sum;
  }
};

template <typename Real, int Dimension>
void DisplaceBy(const Move& move, const Volume& volume, std::int64_t count, const Places& points) {
  const Field<Real, Dimension> field{reinterpret_cast<const Real*>(volume.host), volume.box};
  const Domain domain(volume.box);
  for (std::int64_t i = 0; i < count; ++i) {
    if (move.isInFloat) {
      const Triple point = NearestFloats({points[0][i], points[1][i], points[2][i]});
      const Triple index = NearestFloats(move.map(point));
      const Triple shift = domain.Holds(index) ? field.template Linear<float, double>(index) : Triple{};
      for (int axis = 0; axis < Dimension; ++axis) {
        points[axis][i] = NearestFloat(point[axis] + shift[axis]);
      }
      continue;
    }
    const Triple index = move.map({points[0][i], points[1][i], points[2][i]});
    const Triple shift = move.kind == Move::Kind::Spline          ? field.Spline(index)
                         : move.kind == Move::Kind::ExtendedField ? field.Extended(index)
                         : domain.Holds(index)                    ? field.Linear(index)
                                                                  : Triple{};
    for (int axis = 0; axis < Dimension; ++axis) {
      points[axis][i] += shift[axis];
    }
  }
}

} // namespace

void Displace(const Move& move, const Volume& field, const Extent& first, std::int64_t count,
              const Places& points) {
  if (move.kind == Move::Kind::AlignedField) {
    PrefetchAhead(field, first, count);
    return SampleRows().shift(field.At(first), field.format, count, points);
  }
  const bool isFlat = field.format.components == 2;
  const auto displace = field.format.type == PixelType::Float32
                            ? (isFlat ? DisplaceBy<float, 2> : DisplaceBy<float, 3>)
                            : (isFlat ? DisplaceBy<double, 2> : DisplaceBy<double, 3>);
  displace(move, field, count, points);
}

} // namespace voxa::detail::cpu
