#pragma once

#include "Engines/splines/AxisProduct.h"
#include "voxa/detail/Graph.h"
#include "voxa/detail/filters/BiasField.h"

/// Uniform B-splines over a grid, whose sums separate by axis.
namespace voxa::detail {

/// Where along an axis a spline is read. Its domain runs between the outer ones of `length` pixels.
struct SplineSamples {
  std::int64_t length = 1;
  std::int64_t count = length; ///< How many of the pixels are read,
  std::int64_t first = 0;      ///< from this one on,
  std::int64_t step = 1;       ///< so far apart.
};

/// A row for each sample, and a column for each control point. The order 0 is for a constant.
BandMatrix SplineBasis(const SplineSamples& samples, int order, std::int64_t controlPoints);

/// The transpose of a basis, with each weight squared. If it is `ofResiduals`, the weight is cubed instead,
/// and divided by the sum of its row's squares. The quotient of the two sums is a control point's fit.
BandMatrix FittingWeights(const BandMatrix& basis, std::int64_t controlPoints, bool ofResiduals);

/// The same spline with twice the spans along each axis whose order is not 0.
ControlPoints Refined(const ControlPoints& lattice, const Extent& orders);

using AxisMatrices = std::array<std::shared_ptr<const BandMatrix>, 3>;

/// Multiplies an image by the matrices of these axes in turn.
Value AddProducts(Graph& graph, Value image, const AxisMatrices& matrices, const std::vector<int>& axes);

/// The first so many.
std::vector<int> FirstAxes(int count);

} // namespace voxa::detail
