#pragma once

#include <vector>

#include "voxa/detail/EngineOptions.h"
#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// The inverse of ToPoint, with stock ITK's bits. Throws Error if the geometry is singular.
Affine ToIndex(const Grid& grid);

/// A transform as plain data. It takes output points to input points.
struct Mapping {
  int dimension = 0; ///< 0 if it suits any image.
  std::vector<Move> moves;
  std::vector<Array> fields;

  /// Each adds a step at the end. A field must have a real component for each axis.
  void Add(const Affine& affine) { moves.push_back({Move::Kind::Affine, affine}); }
  void Add(Move::Kind kind, const SecondImage& field);

  /// Adds the other's steps. Fields of float become double if any are.
  void Append(const Mapping& other);

  /// Adds a step that only rounds the point to float.
  void AddRounding() { moves.push_back({Move::Kind::Affine, {}, true}); }
};

/// An interpolator of ITK's, as plain data.
struct Interpolator {
  Interpolation interpolation = Interpolation::Linear;
  KernelShape kernel{};
};

struct ResampleParameters {
  Grid grid; ///< Of the output.
  Mapping mapping;
  Interpolation interpolation = Interpolation::Linear;
  double fill = 0;
  Triple lastIndex = kNoLastIndex;                          ///< As in Gather.
  std::array<std::optional<Interpolation>, 3> exceptions{}; ///< As in Sampling.
  std::int64_t classes = 0;                                 ///< As in Gather.
  KernelShape kernel{};
  int components = 1;
  bool isInFloat = false;    ///< As in Sampling.
  bool extends = false;      ///< As in Sampling.
  bool extrapolates = false; ///< A point outside takes the nearest pixel.
  bool addsField = false;    ///< As in Gather.

  void Use(const Interpolator& interpolator) {
    interpolation = interpolator.interpolation;
    kernel = interpolator.kernel;
  }
};

/// As itk::ResampleImageFilter: values saturate at the ends of the output's type.
Operation Resample(const ImageFacts& images, const ResampleParameters& parameters);

/// As itk::WarpImageFilter: they do not.
Operation Warp(const ImageFacts& images, const ResampleParameters& parameters);

/// As itk::BSplineDecompositionImageFilter.
Operation SplineCoefficients(const ImageFacts& images, int order);

/// As itk::TransformToDisplacementFieldFilter, on this grid. The input may be any image, and is not read.
Operation Displacements(const ImageFacts& images, const Grid& grid, const Mapping& mapping);

/// Whether it is certain that no pixel of the output falls within the image.
bool MissesImage(const ImageFacts& images, const ResampleParameters& parameters);

} // namespace voxa::detail
