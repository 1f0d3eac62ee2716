#pragma once

#include <cmath>

#include "voxa/detail/filters/LabelMeasures.h"

namespace voxa::detail {

/// Between the surfaces of one label in two images, in physical units. A surface is the label's pixels that
/// share a face with another value or with the image's border. Each of its pixels has a distance to the
/// nearest one of the other surface.
struct SurfaceDistances {
  double greatest = NAN;
  double percentile95 = NAN; ///< The greater of the two surfaces' own.
  double mean = NAN;         ///< Over the pixels of both.
};

/// The box holds the label's pixels of both images, and neither lacks it.
SurfaceDistances MeasureSurfaces(Workspace& workspace, const std::array<Array, 2>& images, double label,
                                 const Box& box, const Grid& grid);

} // namespace voxa::detail
