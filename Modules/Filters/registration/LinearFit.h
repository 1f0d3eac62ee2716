#pragma once

#include "Filters/registration/Metric.h"

namespace voxa::detail {

/// Where an image's object is, and how large.
struct Mass {
  Triple centre{};
  double radius = 1; ///< The root mean square of a point's distance from the centre, along one axis.
};

/// A pixel weighs as much as it differs from the image's border.
Mass FindMass(Executor& executor, const SecondImage& image);

/// About so many points, one at a seeded place in each cell of a lattice over the grid.
std::vector<Triple> SpreadPoints(const Grid& grid, std::int64_t count);

struct LinearFit {
  Affine map;
  double value = 0; ///< Of the metric.
  double count = 0; ///< Of the points that it compared. It is 0 if the images have come apart.
};

/// Improves a map by rigid or affine steps, of which the first is half of `spacing` long. The metric's centre
/// must be that of the fixed image's mass.
LinearFit FitLinear(Metric& metric, int dimension, const Mass& mass, const Affine& start, bool isRigid,
                    double spacing, std::int64_t iterations);

Affine InverseOf(const Affine& affine);

} // namespace voxa::detail
