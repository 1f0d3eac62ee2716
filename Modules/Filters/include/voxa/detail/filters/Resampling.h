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
};

struct ResampleParameters {
  Grid grid; ///< Of the output.
  Mapping mapping;
  Interpolation interpolation = Interpolation::Linear;
  double fill = 0;
  Triple lastIndex = kNoLastIndex;                          ///< As in Gather.
  std::array<std::optional<Interpolation>, 3> exceptions{}; ///< As in Sampling.
  std::int64_t classes = 0;                                 ///< As in Gather.
};

/// As itk::ResampleImageFilter: values saturate at the ends of the output's type.
Operation Resample(const ImageFacts& images, const ResampleParameters& parameters);

/// As itk::WarpImageFilter: they do not.
Operation Warp(const ImageFacts& images, const ResampleParameters& parameters);

/// Whether it is certain that no pixel of the output falls within the image.
bool MissesImage(const ImageFacts& images, const ResampleParameters& parameters);

} // namespace voxa::detail
