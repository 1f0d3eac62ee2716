#include "Filters/bias/SplineBasis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {

BandMatrix SplineBasis(const SplineSamples& samples, int order, std::int64_t controlPoints) {
  constexpr double kInset = 1e-3; // Stock reads the last pixel so far inside it.
  const auto spans = static_cast<double>(controlPoints - order);
  const auto last = static_cast<double>(std::max<std::int64_t>(samples.length - 1, 1));
  BandMatrix basis{0, order + 1};
  for (std::int64_t sample = 0; sample < samples.count; ++sample) {
    const double place =
        spans * std::min(static_cast<double>(samples.first + sample * samples.step), last - kInset) / last;
    basis.firsts.push_back(static_cast<std::int64_t>(place));
    const double t = place - std::floor(place);
    std::vector<double> weights(order + 1);
    weights[0] = 1;
    for (int degree = 1; degree <= order; ++degree) {
      for (int tap = degree; tap >= 0; --tap) {
        weights[tap] =
            ((tap > 0 ? (t + degree - tap) * weights[tap - 1] : 0) + (tap + 1 - t) * weights[tap]) / degree;
      }
    }
    basis.weights.insert(basis.weights.end(), weights.begin(), weights.end());
  }
  return basis;
}

BandMatrix FittingWeights(const BandMatrix& basis, std::int64_t controlPoints, bool ofResiduals) {
  const auto firstFrom = [&](std::int64_t point) {
    return std::lower_bound(basis.firsts.begin(), basis.firsts.end(), point) - basis.firsts.begin();
  };
  BandMatrix fit;
  for (std::int64_t point = 0; point < controlPoints; ++point) {
    fit.width = std::max<std::int64_t>(fit.width, firstFrom(point + 1) - firstFrom(point + 1 - basis.width));
  }
  for (std::int64_t point = 0; point < controlPoints; ++point) {
    const std::int64_t first =
        std::min<std::int64_t>(firstFrom(point + 1 - basis.width), basis.Rows() - fit.width);
    fit.firsts.push_back(first);
    for (std::int64_t sample = first; sample < first + fit.width; ++sample) {
      const double* row = basis.Row(sample);
      const std::int64_t tap = point - basis.First(sample);
      const double weight = tap >= 0 && tap < basis.width ? row[tap] : 0;
      fit.weights.push_back(
          weight * weight *
          (ofResiduals ? weight / std::inner_product(row, row + basis.width, row, 0.0) : 1));
    }
  }
  return fit;
}

/// A B-spline is a sum of its own halves, with the binomial coefficients of the next order as weights.
ControlPoints Refined(const ControlPoints& lattice, const Extent& orders) {
  ControlPoints refined = lattice;
  std::int64_t stride = 1;
  for (int axis = 0; axis < 3; stride *= refined.size[axis++]) {
    const std::int64_t order = orders[axis];
    if (order == 0) {
      continue;
    }
    const ControlPoints coarse = refined;
    const std::int64_t before = coarse.size[axis];
    const std::int64_t after = refined.size[axis] = 2 * before - order;
    refined.values.assign(coarse.values.size() / before * after, 0);
    for (std::int64_t place = 0; place < static_cast<std::int64_t>(coarse.values.size()); ++place) {
      double weight = std::ldexp(1, static_cast<int>(-order));
      for (std::int64_t part = 0; part <= order + 1; ++part) {
        if (const std::int64_t point = 2 * (place / stride % before) - order + part;
            point >= 0 && point < after) {
          refined.values[(place / stride / before * after + point) * stride + place % stride] +=
              static_cast<float>(weight * coarse.values[place]);
        }
        weight *= static_cast<double>(order + 1 - part) / static_cast<double>(part + 1);
      }
    }
  }
  return refined;
}

Value AddProducts(Graph& graph, Value image, const AxisMatrices& matrices, const std::vector<int>& axes) {
  for (const int axis : axes) {
    image = graph.Add(AxisProduct{axis, matrices[axis]}, {image}, graph.Format(image));
  }
  return image;
}

std::vector<int> FirstAxes(int count) {
  std::vector<int> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Operation EvaluateSpline(const ImageFacts& lattice, int components, const Extent& orders, const Grid& grid) {
  // Stock's weights are in float whatever the pixels are.
  if (lattice.input != PixelType::Float32 || lattice.output != PixelType::Float32 ||
      lattice.start != Extent{}) {
    throw NotAccelerated("its lattice is not of float, or does not start at index 0");
  }
  AxisMatrices bases;
  for (int axis = 0; axis < grid.dimension; ++axis) {
    if (grid.size[axis] < 2 || lattice.size[axis] <= orders[axis]) {
      throw NotAccelerated("it has too few pixels or control points along an axis");
    }
    bases[axis] = std::make_shared<BandMatrix>(
        SplineBasis({grid.size[axis]}, static_cast<int>(orders[axis]), lattice.size[axis]));
  }
  Operation operation{Graph({lattice.input, components})};
  AddProducts(operation, 0, bases, FirstAxes(grid.dimension));
  operation.grid = grid;
  return operation;
}

} // namespace voxa::detail
