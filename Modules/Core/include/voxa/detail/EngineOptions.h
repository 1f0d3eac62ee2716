#pragma once

#include "voxa/detail/Geometry.h"

/// The choices among the engines' parameters that the filter templates name.
namespace voxa::detail {

enum class Border {
  Clamp, ///< The edge pixel repeats.
  Shrink ///< Pixels outside the image are left out, and do not count towards the divisor.
};

enum class Interpolation {
  Nearest, ///< Halves round up.
  Linear,  ///< Along x, y and z in turn, with the edge pixel repeated.
  Cubic,   ///< Of B-spline coefficients, mirrored at the edges.
  /// The label whose indicator is the greatest when it is interpolated linearly; the least of those that tie.
  Label,
  Spline,   ///< As Cubic, for any order.
  Sinc,     ///< Under a window.
  Gaussian, ///< A pixel's weight is the Gaussian's integral across it, as a share of all that are in reach.
  /// The label with the greatest sum of those weights; of those that tie, the first to reach it.
  GaussianLabel
};

enum class SincWindow { Cosine, Hamming, Welch, Lanczos, Blackman };

/// What the interpolations from Spline on need to know.
struct KernelShape {
  static constexpr int kLargestRadius = 6;

  int order = 3;  ///< Of a spline, up to 5.
  int radius = 3; ///< Of a sinc.
  SincWindow window = SincWindow::Lanczos;
  bool isZeroOutside = false; ///< Otherwise a sinc repeats the edge pixel.
  bool sumsToOne = false;     ///< A sinc's weights are scaled so.
  Triple scales{};            ///< Of a Gaussian: from pixels to the argument of the error function.
  Triple reaches{};           ///< Of a Gaussian, in pixels.
};

/// One step of a point's way from the output to the input.
struct Move {
  enum class Kind {
    Affine,
    Field,         ///< Adds a field, interpolated linearly; nothing outside it.
    ExtendedField, ///< The same, but the field's edge extends for ever.
    AlignedField,  ///< Adds the field's pixel that has the output pixel's index.
    Spline         ///< Adds a field of cubic B-spline coefficients; nothing where it lacks 4 of them an axis.
  };

  Kind kind = Kind::Affine;
  Affine map;             ///< To the next point, or else to the field's index.
  bool isInFloat = false; ///< Each of its steps rounds to float, as in a transform of that precision.
};

/// An output index that no pixel lies beyond.
inline constexpr Triple kNoLastIndex = {0x1p62, 0x1p62, 0x1p62};

enum class FlowKind {
  Diffusion, ///< The flux between neighbours is their difference, times a conductance that falls at edges.
  CurvatureDiffusion, ///< The same with unit fluxes, times the upwind gradient.
  MeanCurvature
};

} // namespace voxa::detail
