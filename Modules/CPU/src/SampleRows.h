#pragma once

#include <array>
#include <cstddef>

#include "voxa/detail/engines/Resampling.h"

namespace voxa::detail::cpu {

/// A row for each axis, of points or of continuous indices.
using Places = std::array<double*, 3>;

/// Added before rounding down, since stock ITK's floor takes a negative number this near to 0 for 0.
inline constexpr double kFloorNudge = 0x1p-55;

/// The vector code of nearest and linear interpolation.
template <typename Work>
struct SampleFunctions {
  /// For each index, the offset in `box` of the nearest pixel, or else of the one before it and how far it is
  /// on to the next. Where the box lacks a pixel that is needed, the offset is 0 and the fraction along x is
  /// NaN.
  void (*locate)(const Places& indices, const Box& box, const Sampling& sampling, std::size_t count,
                 double* offsets, const std::array<Work*, 3>& fractions);
  /// Interpolates between pairs along x, from 4 rows of them, and saturates. What would not be finite is
  /// NaN. Returns whether any is.
  bool (*blend)(const std::array<const Work*, 4>& pairs, const std::array<Work*, 3>& fractions, Work lower,
                Work upper, std::size_t count, Work* out);
};

struct PlaceFunctions {
  /// `start + share * span`, for each share.
  void (*spread)(const Triple& start, const Triple& span, const double* shares, std::size_t count,
                 const Places& out);
  /// The points of a run of pixels along x.
  void (*lay)(const Lattice& lattice, const Extent& first, std::size_t count, const Places& out);
  /// `out` may be `points`.
  void (*map)(const Affine& affine, const Places& points, std::size_t count, const Places& out);
};

} // namespace voxa::detail::cpu
