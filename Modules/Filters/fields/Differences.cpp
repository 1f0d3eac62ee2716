// The filters that weigh a vector's neighbours.

#include <algorithm>

#include "Engines/demons/Demons.h"
#include "Engines/splines/AxisProduct.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Fields.h"
#include "voxa/detail/filters/Pointwise.h"
#include "voxa/detail/filters/Resampling.h"

namespace voxa::detail {
namespace {

/// Twice the slope per pixel. At either end stock takes the one difference that there is, and does not double
/// it.
BandMatrix CentralDifferences(const ImageFacts& images, int axis) {
  const std::int64_t length = images.size[axis];
  BandMatrix matrix{images.start[axis], std::min<std::int64_t>(length, 3)};
  matrix.weights.resize(length * matrix.width);
  for (std::int64_t pixel = 0; pixel < length; ++pixel) {
    const std::int64_t before = std::max<std::int64_t>(pixel - 1, 0);
    const std::int64_t after = std::min(pixel + 1, length - 1);
    const std::int64_t first = std::min(before, length - matrix.width);
    const double weight = after - before < 2 && !images.repeatsQuirks ? 2 : 1;
    matrix.firsts.push_back(matrix.start + first);
    matrix.weights[pixel * matrix.width + before - first] -= weight;
    matrix.weights[pixel * matrix.width + after - first] += weight;
  }
  return matrix;
}

} // namespace

Operation CorrelateVectors(const ImageFacts& images, int components, const Extent& radius,
                           const std::vector<double>& weights) {
  const auto longest = std::max_element(radius.begin(), radius.end());
  if (static_cast<std::int64_t>(weights.size()) != 2 * *longest + 1) {
    throw NotAccelerated("it has no operator, or one that extends along more than one axis");
  }
  if (images.input != images.output || Traits(images.input).isInteger ||
      (images.input == PixelType::Float32 && weights.size() > 150)) {
    throw NotAccelerated("its vectors do not have one real type, or its operator is too long for float");
  }
  Operation operation{Graph({images.input, components})};
  operation.Add(FieldBlur{static_cast<int>(longest - radius.begin()), weights}, {0}, operation.Format(0));
  return operation;
}

Operation JacobianDeterminant(const ImageFacts& images, PixelType real, const Triple& weights) {
  const int dimension = images.dimension;
  // Stock pairs the image's axes with those of space, whatever its direction is.
  const Matrix perUnit = images.repeatsQuirks
                             ? Matrix{{{weights[0], 0, 0}, {0, weights[1], 0}, {0, 0, weights[2]}}}
                             : ToIndex(images).matrix;
  Operation operation{Graph({images.input, dimension})};
  AddConversion(operation, real);
  const Value field = operation.Last();
  std::vector<Value> differences(dimension);
  for (int axis = 0; axis < dimension; ++axis) {
    differences[axis] =
        operation.Add(AxisProduct{axis, std::make_shared<BandMatrix>(CentralDifferences(images, axis))},
                      {field}, {real, dimension});
  }

  Formula formula(real);
  std::array<std::array<Formula::Term, 3>, 3> entries{};
  for (int component = 0; component < dimension; ++component) {
    for (int along = 0; along < dimension; ++along) {
      Formula::Term& entry = entries[along][component] = formula.Constant(along == component ? 1 : 0);
      for (int axis = 0; axis < dimension; ++axis) {
        if (perUnit[axis][along] != 0) {
          const Formula::Term difference = formula.Pixel(axis, component);
          entry =
              formula.Add(entry, formula.Multiply(difference, formula.Constant(perUnit[axis][along] / 2)));
        }
      }
    }
  }
  const auto cofactor = [&](int first, int second) {
    const Formula::Term falling = formula.Multiply(entries[0][first], entries[1][second]);
    return formula.Apply(Formula::Kind::Subtract, falling,
                         formula.Multiply(entries[0][second], entries[1][first]));
  };
  Formula::Term determinant = dimension == 2 ? cofactor(0, 1) : formula.Constant(0);
  for (int column = 0; column < (dimension == 3 ? 3 : 0); ++column) {
    determinant = formula.Add(
        determinant, formula.Multiply(entries[2][column], cofactor((column + 1) % 3, (column + 2) % 3)));
  }
  operation.Add(Expression{formula, determinant}, differences, {images.output});
  return operation;
}

} // namespace voxa::detail
