#include "voxa/detail/filters/Resampling.h"

#include <itkMatrix.h>
#include <vnl/vnl_erf.h>

#include <algorithm>
#include <tuple>

#include "Engines/recursion/Recursion.h"
#include "Engines/resampling/Gather.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/Executor.h"
#include "voxa/detail/HostMemory.h"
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

/// The roots within the unit circle of the spline's values at whole numbers, as a polynomial.
std::vector<double> PolesOfSpline(int order) {
  switch (order) {
    case 2:
      return {std::sqrt(8.0) - 3};
    case 3:
      return {std::sqrt(3.0) - 2};
    case 4:
      return {-0.36134122590022018, -0.013725429297339121};
    case 5:
      return {-0.43057534709997379, -0.043096288203264654};
    default:
      return {};
  }
}

/// Adds the passes that find a spline's coefficients, and returns what their values must be multiplied by.
double AddPrefilter(Operation& operation, const ImageFacts& images, const Sampling& sampling,
                    PixelType arithmetic) {
  const int order = sampling.kernel.order;
  // Each axis can triple a value, and passes through nine times it. A quintic makes that 8 and 120 times.
  const double headroom = order > 3 ? 65536 : 256;
  const bool confinesNaN = !images.repeatsQuirks && !Traits(images.input).isInteger;
  double gain = 1;
  for (int axis = 0; axis < images.dimension; ++axis) {
    for (const double pole : PolesOfSpline(images.size[axis] > 1 && !sampling.exceptions[axis] ? order : 0)) {
      const bool scales = arithmetic == PixelType::Float32 && gain == 1;
      gain = scales ? headroom : gain;
      operation.Add(SplinePrefilter{axis, pole, scales ? 1 / headroom : 1, arithmetic, confinesNaN},
                    {operation.Last()}, {arithmetic});
    }
  }
  return gain;
}

void RequireGatherable(const Grid& grid, const Mapping& mapping) {
  if (grid.Bounds().IsEmpty()) {
    throw NotAccelerated("its output is empty");
  }
  if (mapping.fields.size() > Gather::kMostFields) {
    throw NotAccelerated("its transform has more than 4 displacement fields and B-splines");
  }
}

Sampling SamplingOf(const ImageFacts& images, const ResampleParameters& parameters, bool saturates) {
  const Interpolation interpolation = parameters.interpolation;
  if (parameters.components > 1 && interpolation > Interpolation::Linear) {
    throw NotAccelerated("its pixels are vectors, and its interpolator is neither nearest nor linear");
  }
  if (interpolation >= Interpolation::Gaussian && images.start != Extent{}) {
    throw NotAccelerated("stock's Gaussian interpolators misplace an image that does not start at index 0");
  }
  Sampling sampling{interpolation, images.dimension};
  sampling.fill = parameters.fill;
  sampling.exceptions = parameters.exceptions;
  sampling.kernel = parameters.kernel;
  sampling.extends = parameters.extends;
  sampling.isInFloat = parameters.isInFloat;
  sampling.isOrdered = interpolation == Interpolation::Cubic && Traits(images.output).isInteger;
  sampling.errorFunction = vnl_erf;
  static const double logGammaOfHalf = vnl_log_gamma(0.5);
  sampling.logGammaOfHalf = logGammaOfHalf;
  if (saturates && parameters.classes == 0 && images.output != PixelType::Float64) {
    sampling.lower = Traits(images.output).lowest;
    sampling.upper = Traits(images.output).highest;
  }
  return sampling;
}

/// Float serves where it holds the input and the output, unless pixels are only copied, or a sum has so many
/// terms that its rounding could pass the bound.
PixelType ArithmeticOf(const ImageFacts& images, const ResampleParameters& parameters) {
  const Interpolation interpolation = parameters.interpolation;
  const bool suits = interpolation == Interpolation::Linear || interpolation == Interpolation::Cubic ||
                     interpolation == Interpolation::Sinc;
  return suits && parameters.components == 1 && FitsFloat(images.input) &&
                 (images.output == PixelType::Float32 || parameters.classes > 0)
             ? PixelType::Float32
             : PixelType::Float64;
}

Operation Gathering(const ImageFacts& images, const ResampleParameters& parameters, bool saturates) {
  const Mapping& mapping = parameters.mapping;
  RequireGatherable(parameters.grid, mapping);
  Gather gather{parameters.grid.Bounds(),
                ToPoint(parameters.grid),
                mapping.moves,
                ToIndex(images),
                SamplingOf(images, parameters, saturates),
                ArithmeticOf(images, parameters)};
  gather.lastIndex = parameters.lastIndex;
  gather.classes = parameters.classes;
  gather.extrapolates = parameters.extrapolates;
  gather.addsField = parameters.addsField;

  Operation operation{Graph({images.input, parameters.components})};
  const bool isSpline =
      parameters.interpolation == Interpolation::Cubic || parameters.interpolation == Interpolation::Spline;
  if (isSpline) {
    gather.sampling.gain = AddPrefilter(operation, images, gather.sampling, gather.arithmetic);
  }
  if (isSpline || parameters.interpolation == Interpolation::Sinc) {
    AddConversion(operation, gather.arithmetic);
  }
  std::vector<Value> inputs = {operation.Last()};
  for (const Array& field : mapping.fields) {
    inputs.push_back(operation.AddSecondImage(field));
  }
  if (gather.extrapolates) {
    inputs.push_back(0);
  }
  operation.Add(gather, inputs, {images.output, parameters.components});
  operation.grid = parameters.grid;
  return operation;
}

Array InDouble(Array field) {
  if (field.host.format.type == PixelType::Float64) {
    return field;
  }
  Refresh(field, {});
  const Volume& narrow = field.host;
  const Volume wide = AllocateHostVolume({PixelType::Float64, narrow.format.components}, narrow.box);
  std::copy_n(reinterpret_cast<const float*>(narrow.host), narrow.box.Pixels() * narrow.format.components,
              reinterpret_cast<double*>(wide.host));
  return {wide};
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

void Mapping::Append(const Mapping& other) {
  if (dimension != 0 && other.dimension != 0 && dimension != other.dimension) {
    throw Error("one transform has 2 axes, and another has 3");
  }
  dimension = std::max(dimension, other.dimension);
  moves.insert(moves.end(), other.moves.begin(), other.moves.end());
  fields.insert(fields.end(), other.fields.begin(), other.fields.end());
  if (!fields.empty() && fields.front().host.format.type != fields.back().host.format.type) {
    std::transform(fields.begin(), fields.end(), fields.begin(), InDouble);
  }
}

Operation SplineCoefficients(const ImageFacts& images, int order) {
  if (Traits(images.output).isInteger) {
    throw NotAccelerated("its coefficients are integers");
  }
  Sampling sampling;
  sampling.kernel.order = order;
  Operation operation(images.input);
  AddPrefilter(operation, images, sampling, PixelType::Float64);
  if (operation.nodes.empty()) {
    return Cast(images);
  }
  AddConversion(operation, images.output);
  return operation;
}

Operation Displacements(const ImageFacts& images, const Grid& grid, const Mapping& mapping) {
  RequireGatherable(grid, mapping);
  if (Traits(images.output).isInteger) {
    throw NotAccelerated("its field's components are integers");
  }
  Gather gather{grid.Bounds(), ToPoint(grid), mapping.moves, {}, {Interpolation::Nearest, grid.dimension}};
  gather.givesShift = true;
  Operation operation(images.input);
  for (const Array& field : mapping.fields) {
    operation.AddSecondImage(field);
  }
  operation.Add(gather, operation.inputs, {images.output, grid.dimension});
  operation.grid = grid;
  return operation;
}

Operation Resample(const ImageFacts& images, const ResampleParameters& parameters) {
  return Gathering(images, parameters, true);
}

Operation Warp(const ImageFacts& images, const ResampleParameters& parameters) {
  return Gathering(images, parameters, false);
}

} // namespace voxa::detail
