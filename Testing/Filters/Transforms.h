#pragma once

#include <itkBSplineInterpolateImageFunction.h>
#include <itkLinearInterpolateImageFunction.h>
#include <itkNearestNeighborInterpolateImageFunction.h>
#include <itkTransform.h>

#include "Parity.h"

/// Grids, transforms and fields for the tests of the filters that move pixels.
namespace voxa::testing {

using detail::Interpolation;

enum class Motion { Identity, Translation, Scale, Affine, Field, Spline, Composite };

/// It takes most points of the image to other points of it.
template <unsigned int VDimension>
typename itk::Transform<double, VDimension, VDimension>::Pointer RandomTransform(Random& random,
                                                                                 Motion motion,
                                                                                 const Geometry& image);

/// A grid that overlaps the image. Often many of its points lie on the image's pixels, or halfway between
/// them.
Geometry RandomGrid(Random& random, int dimension, const Geometry& image);

/// A smooth field of displacements up to `amplitude`.
Picture RandomField(Random& random, int dimension, const Geometry& geometry, double amplitude);

/// Has the trial ask for the whole grid, or for a part of it.
void RequestFrom(Random& random, const Geometry& grid, Trial& trial);

/// Integers and nearest pixels are exact. So is double. For float the whole input sets the scale.
Contract ContractOf(const Picture& input, PixelType output, Interpolation interpolation);

template <typename TFilter>
void SetInterpolation(TFilter& filter, Interpolation interpolation) {
  using Image = typename TFilter::InputImageType;
  if (interpolation == Interpolation::Nearest) {
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Image>::New());
  } else if (interpolation == Interpolation::Cubic) {
    filter.SetInterpolator(itk::BSplineInterpolateImageFunction<Image>::New());
  }
}

template <unsigned int VDimension>
typename itk::ImageBase<VDimension>::Pointer ToGrid(const Geometry& geometry) {
  const auto grid = itk::ImageBase<VDimension>::New();
  SetGeometry(*grid, geometry);
  return grid;
}

} // namespace voxa::testing
