#include "Frontend/SecondImages.h"

#include <algorithm>

#include "voxa/detail/HostMemory.h"

namespace voxa::detail {
namespace {

template <typename Real>
Volume Scaled(const Volume& field, double factor) {
  Volume scaled = AllocateHostVolume(field.format, field.box);
  const auto* from = reinterpret_cast<const Real*>(field.host);
  std::transform(from, from + field.box.Pixels() * field.format.components,
                 reinterpret_cast<Real*>(scaled.host),
                 [=](Real value) { return static_cast<Real>(value * factor); });
  return scaled;
}

} // namespace

Grid InOtherUnit(Grid grid, double unitFactor) {
  for (int axis = 0; axis < 3; ++axis) {
    grid.spacing[axis] *= axis < grid.dimension ? unitFactor : 1;
    grid.origin[axis] *= unitFactor;
  }
  return grid;
}

void AttachSecondImage(Arguments& arguments, const Parameter& parameter, SecondImage image,
                       double unitFactor) {
  image.grid = InOtherUnit(image.grid, unitFactor);
  Volume& pixels = image.pixels.host;
  const bool isReal = !Traits(pixels.format.type).isInteger;
  if (parameter.IsField() && isReal && unitFactor != 1) {
    pixels = (pixels.format.type == PixelType::Float32 ? Scaled<float> : Scaled<double>)(pixels, unitFactor);
  }
  if (parameter.kind != Parameter::Kind::Transform) {
    return arguments.Attach(parameter, std::move(image));
  }
  if (!isReal || pixels.format.components != image.grid.dimension) {
    throw Error(parameter.name + " is no displacement field, which has a real component for each axis");
  }
  Mapping mapping;
  mapping.dimension = image.grid.dimension;
  mapping.Add(Move::Kind::Field, image);
  arguments.Attach(parameter, mapping);
}

} // namespace voxa::detail
