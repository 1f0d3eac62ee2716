#include "voxa/detail/filters/Resampling.h"

#include <itkMatrix.h>

#include <algorithm>
#include <tuple>

#include "Engines/recursion/Recursion.h"
#include "Engines/resampling/Gather.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

/// ITK's own routine, since another's last bits would settle ties between pixels differently.
template <unsigned int VDimension>
Matrix Invert(const Matrix& matrix) try {
  itk::Matrix<double, VDimension, VDimension> square;
  for (unsigned int row = 0; row < VDimension; ++row) {
    std::copy_n(matrix[row].begin(), VDimension, square[row]);
  }
  square = square.GetInverse();
  Matrix inverse = kIdentity;
  for (unsigned int row = 0; row < VDimension; ++row) {
    std::copy_n(square[row], VDimension, inverse[row].begin());
  }
  return inverse;
} catch (const itk::ExceptionObject&) {
  throw Error("an image has a spacing of zero, or axes that are not independent");
}

/// Adds the passes that find the cubic's coefficients, and returns what their values must be multiplied by.
double AddPrefilter(Operation& operation, const ImageFacts& images, const Gather& gather) {
  const PixelType arithmetic = gather.arithmetic;
  constexpr double kHeadroom = 256; // Each axis can triple a value, and passes through nine times it.
  double gain = 1;
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (images.size[axis] > 1 && !gather.sampling.exceptions[axis]) {
      const bool scales = arithmetic == PixelType::Float32 && gain == 1;
      gain = scales ? kHeadroom : gain;
      const bool confinesNaN = !images.repeatsQuirks && !Traits(images.input).isInteger;
      operation.Add(SplinePrefilter{axis, scales ? 1 / kHeadroom : 1, arithmetic, confinesNaN},
                    {operation.Last()}, {arithmetic});
    }
  }
  AddConversion(operation, arithmetic);
  return gain;
}

Operation Gathering(const ImageFacts& images, const ResampleParameters& parameters, bool saturates) {
  const Mapping& mapping = parameters.mapping;
  if (parameters.grid.Bounds().IsEmpty()) {
    throw NotAccelerated("its output is empty");
  }
  if (mapping.fields.size() > Gather::kMostFields) {
    throw NotAccelerated("its transform has more than 4 displacement fields and B-splines");
  }
  const bool inFloat =
      FitsFloat(images.input) && (images.output == PixelType::Float32 || parameters.classes > 0) &&
      parameters.interpolation != Interpolation::Nearest && parameters.interpolation != Interpolation::Label;
  Gather gather{parameters.grid.Bounds(),
                ToPoint(parameters.grid),
                mapping.moves,
                ToIndex(images),
                {parameters.interpolation, images.dimension},
                inFloat ? PixelType::Float32 : PixelType::Float64};
  gather.sampling.fill = parameters.fill;
  gather.lastIndex = parameters.lastIndex;
  gather.sampling.exceptions = parameters.exceptions;
  gather.classes = parameters.classes;
  if (saturates && parameters.classes == 0 && images.output != PixelType::Float64) {
    gather.sampling.lower = Traits(images.output).lowest;
    gather.sampling.upper = Traits(images.output).highest;
  }

  Operation operation(images.input);
  if (parameters.interpolation == Interpolation::Cubic) {
    gather.sampling.gain = AddPrefilter(operation, images, gather);
  }
  std::vector<Value> inputs = {operation.Last()};
  for (const Array& field : mapping.fields) {
    inputs.push_back(operation.AddSecondImage(field));
  }
  operation.Add(gather, inputs, {images.output});
  operation.grid = parameters.grid;
  return operation;
}

} // namespace

Affine ToIndex(const Grid& grid) {
  const IndexToPoint toPoint = ToPoint(grid);
  // Inverting takes a tenth of a small warp's time on a GPU, and mostly is of the same matrix again.
  thread_local std::tuple<int, Matrix, Matrix> last{};
  auto& [dimension, steps, inverse] = last;
  if (dimension != grid.dimension || steps != toPoint.steps) {
    last = {grid.dimension, toPoint.steps,
            grid.dimension == 2 ? Invert<2>(toPoint.steps) : Invert<3>(toPoint.steps)};
  }
  return {inverse, toPoint.origin, {}};
}

void Mapping::Add(Move::Kind kind, const SecondImage& field) {
  const Volume& pixels = field.pixels.host;
  if (Traits(pixels.format.type).isInteger || pixels.format.components != field.grid.dimension) {
    throw NotAccelerated("its displacement field lacks a real component for each axis");
  }
  if (!fields.empty() && !(fields.front().host.format == pixels.format)) {
    throw NotAccelerated("its displacement fields differ in type");
  }
  const auto* const size = pixels.box.size.data();
  if (kind == Move::Kind::Spline &&
      (pixels.box.start != Extent{} || *std::min_element(size, size + field.grid.dimension) < 4)) {
    throw NotAccelerated("its B-spline grid is too small, or does not start at index 0");
  }
  moves.push_back({kind, ToIndex(field.grid)});
  fields.push_back(field.pixels);
}

Operation Resample(const ImageFacts& images, const ResampleParameters& parameters) {
  return Gathering(images, parameters, true);
}

Operation Warp(const ImageFacts& images, const ResampleParameters& parameters) {
  return Gathering(images, parameters, false);
}

} // namespace voxa::detail
