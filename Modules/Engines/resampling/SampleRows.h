#pragma once

#include <array>
#include <cstddef>

#include "Engines/resampling/Gather.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::cpu {

/// How many pixels are resampled at a time. Their rows stay in the first-level cache.
inline constexpr std::int64_t kSampleRun = 128;
inline constexpr std::int64_t kSampleGroup = 8;

/// A row for each axis, of points, continuous indices or vectors.
using Places = std::array<double*, 3>;

/// Added before rounding down, since stock ITK's floor takes a negative number this near to 0 for 0.
inline constexpr double kFloorNudge = 0x1p-55;

/// An image, and how it is read.
struct Source {
  Sampling sampling;
  Volume image; ///< As much of `bounds` as will be read.
  Box bounds;
  std::int64_t ahead = 0; ///< The pixels this far on in memory will probably be read soon.
};

/// The indices `start + share * span`, for a row of shares that do not fall. `start` and `span` are those of
/// a whole row of the output.
struct Line {
  Triple start;
  Triple span;
  const double* shares;
};

/// The vector code of resampling. As in RowFunctions, rows are touched up to the next whole vector. A
/// function that is given 2 `axes` leaves the row for z alone, which must hold zeros.
struct SampleFunctions {
  void (*spread)(const Line& line, int axes, std::size_t count, const Places& out);
  /// The points of a run of pixels along x.
  void (*lay)(const IndexToPoint& toPoint, int axes, const Extent& first, std::size_t count,
              const Places& out);
  /// Adds a run of a field's pixels to the points.
  void (*shift)(const std::byte* pixels, PixelFormat format, std::size_t count, const Places& points);
  /// `out` may be `points`.
  void (*map)(const Affine& affine, int axes, const Places& points, std::size_t count, const Places& out);
  /// Reads the nearest pixels, or interpolates linearly, for one run. `isInside` becomes 1 or 0. A value that
  /// needs more care is left as NaN, and the result has a bit for each group of pixels that has one.
  std::uint32_t (*read)(const Source& source, const Places& indices, std::size_t count, double* out,
                        double* isInside);
  /// The same values in less time, or false if any is outside or needs more care.
  bool (*readLine)(const Source& source, const Line& line, std::size_t count, double* out);
  /// As `readLine`, but it gives the nearest pixels in their own type. Only infinities may saturate.
  bool (*copyLine)(const Source& source, const Line& line, std::size_t count, std::byte* pixels);

  /// Interpolates between two rows. In this and the next, `out` may be the first.
  void (*mix)(const double* before, const double* after, double fraction, std::size_t count, double* out);
  /// NaN stays.
  void (*clamp)(const double* values, double lower, double upper, std::size_t count, double* out);

  /// Where a value is greater than the best so far, or is the first NaN, it becomes the best and `number` is
  /// chosen.
  void (*keepGreater)(const double* values, double number, std::size_t count, double* best, double* chosen);
};

/// As compiled for the instruction set at hand.
const SampleFunctions& SampleRows();

} // namespace voxa::detail::cpu
