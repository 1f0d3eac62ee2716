#pragma once

#include "voxa/detail/Executor.h"

/// The levels of a registration, from coarse to fine.
namespace voxa::detail {

inline constexpr std::size_t kMostLevels = 12;

double FinestSpacing(const Grid& grid);

/// A grid about the same centre, whose pixels are about this long along each axis. No axis becomes finer, or
/// has fewer than 8 pixels unless it had.
Grid Coarsened(const Grid& grid, double spacing);

/// The image in Float32, smoothed by a Gaussian whose sigma is in physical units.
SecondImage Smoothed(Executor& executor, const SecondImage& image, double sigma);

/// A real image or field on the grid of another level, with its edge extended.
Array OnGrid(Executor& executor, const SecondImage& image, const Grid& grid);

/// A field of Float32. `any` is not read.
Array ZeroField(Executor& executor, const Grid& grid, const Array& any);

} // namespace voxa::detail
