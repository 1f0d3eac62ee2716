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
  Label    ///< The label whose indicator is the greatest when it is interpolated linearly; the least of those
           ///< that tie.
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
  Affine map; ///< To the next point, or else to the field's index.
};

/// An output index that no pixel lies beyond.
inline constexpr Triple kNoLastIndex = {0x1p62, 0x1p62, 0x1p62};

enum class FlowKind {
  Diffusion, ///< The flux between neighbours is their difference, times a conductance that falls at edges.
  CurvatureDiffusion, ///< The same with unit fluxes, times the upwind gradient.
  MeanCurvature
};

} // namespace voxa::detail
