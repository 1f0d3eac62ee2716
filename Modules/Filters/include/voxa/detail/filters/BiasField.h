#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// The control points of a uniform B-spline, x fastest.
struct ControlPoints {
  Extent size{1, 1, 1};
  std::vector<float> values;
};

/// What an observer may change between iterations, as itk::N4BiasFieldCorrectionImageFilter names it.
struct N4Settings {
  std::vector<std::int64_t> iterations; ///< For each level.
  float convergenceThreshold = 0.001F;
  std::int64_t bins = 200;
  float wienerNoise = 0.01F;
  float fullWidthAtHalfMaximum = 0.15F;
};

/// What an observer may ask.
struct N4Progress {
  std::size_t level = 0;
  std::int64_t elapsed = 0;
  float convergence = 0;
  ControlPoints lattice;
};

struct N4Parameters {
  int order = 3;
  Extent controlPoints{4, 4, 4}; ///< Of the first level.
  std::function<N4Settings()> settings;
  /// Called after each iteration, and once more when the last level has ended.
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::function<void(const N4Progress&)> publish{};
  std::optional<double> maskLabel{};    ///< Without one, the mask is its pixels that are not 0.
  std::optional<ControlPoints> start{}; ///< Stock adds to the lattice of its last run.
  // NOLINTEND(readability-redundant-member-init)
};

/// As itk::N4BiasFieldCorrectionImageFilter.
Operation N4(const ImageFacts& images, const N4Parameters& parameters, const std::optional<Array>& mask,
             const std::optional<Array>& confidence);

/// As itk::BSplineControlPointImageFilter, whose input is the lattice.
Operation EvaluateSpline(const ImageFacts& lattice, int components, const Extent& orders, const Grid& grid);

} // namespace voxa::detail
