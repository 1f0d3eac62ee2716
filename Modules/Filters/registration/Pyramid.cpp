#include "Filters/registration/Pyramid.h"

#include <algorithm>
#include <cmath>

#include "voxa/detail/filters/DiscreteGaussian.h"
#include "voxa/detail/filters/Resampling.h"

namespace voxa::detail {

double FinestSpacing(const Grid& grid) {
  return *std::min_element(grid.spacing.begin(), grid.spacing.begin() + grid.dimension);
}

Grid Coarsened(const Grid& grid, double spacing) {
  constexpr std::int64_t kLeastSize = 8;
  Grid coarse = grid;
  for (int axis = 0; axis < grid.dimension; ++axis) {
    const std::int64_t factor =
        std::clamp<std::int64_t>(std::llround(spacing / grid.spacing[axis] - 1e-3), 1,
                                 std::max<std::int64_t>(grid.size[axis] / kLeastSize, 1));
    coarse.size[axis] = grid.size[axis] / factor;
    coarse.spacing[axis] *= static_cast<double>(factor);
    const double inwards = static_cast<double>(grid.size[axis] - 1 - (coarse.size[axis] - 1) * factor) / 2;
    for (int row = 0; row < 3; ++row) {
      coarse.origin[row] += grid.direction[row][axis] * grid.spacing[axis] * inwards;
    }
  }
  return coarse;
}

SecondImage Smoothed(Executor& executor, const SecondImage& image, double sigma) {
  const Grid& grid = image.grid;
  const PixelType type = image.pixels.host.format.type;
  if (sigma == 0 && type == PixelType::Float32) {
    return image;
  }
  Triple sigmas{};
  for (int axis = 0; axis < grid.dimension; ++axis) {
    sigmas[axis] = std::min(sigma / grid.spacing[axis], static_cast<double>(grid.size[axis]));
  }
  return {grid,
          executor.Step(SampledGaussian({grid, type, PixelType::Float32, false}, sigmas), {image.pixels})[0]};
}

Array OnGrid(Executor& executor, const SecondImage& image, const Grid& grid) {
  if (image.grid.size == grid.size) {
    return image.pixels;
  }
  const PixelFormat format = image.pixels.host.format;
  ResampleParameters parameters{grid, {}};
  parameters.components = format.components;
  parameters.extends = true;
  return executor.Step(Warp({image.grid, format.type, format.type}, parameters), {image.pixels})[0];
}

Array ZeroField(Executor& executor, const Grid& grid, const Array& any) {
  return executor.Step(Displacements({grid, any.host.format.type, PixelType::Float32}, grid, {}), {any})[0];
}

} // namespace voxa::detail
