#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "Engines/Holder.h"
#include "voxa/detail/EngineOptions.h"

/// Reading an image between its pixels. Positions in space are in double. A field has a real component for
/// each of the image's axes.
namespace voxa::detail {

/// How an image is read at a continuous index.
struct Sampling {
  Interpolation interpolation = Interpolation::Linear;
  int dimension = 3;
  double gain = 1; ///< Multiplies a cubic's value.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity(); ///< The value saturates at these two.
  double fill = 0; ///< The value unless the index is in [start - 0.5, end - 0.5) of the image.

  /// Along an axis, the interpolation may give way to Nearest, and a cubic or a sinc to Linear. A cubic then
  /// has no coefficients there.
  std::array<std::optional<Interpolation>, 3> exceptions{};

  KernelShape kernel{};
  bool extends = false;   ///< An index is first brought between the edge pixels, so that none is outside.
  bool isInFloat = false; ///< Indices are rounded to float.
  bool isOrdered = false; ///< A cubic adds its terms in stock's order, and so has stock's bits in double.

  /// Stock ITK's error function, whose errors of 1e-7 are part of its results, and the logarithm of the gamma
  /// function at 1/2 that it is built on.
  double (*errorFunction)(double) = nullptr;
  double logGammaOfHalf = 0;

  /// How many pixels a spline or a sinc reads along an axis.
  int Taps() const { return interpolation == Interpolation::Sinc ? 2 * kernel.radius : kernel.order + 1; }

  /// The most that a Gaussian does.
  std::int64_t GaussianTaps(int axis) const {
    return static_cast<std::int64_t>(2 * kernel.reaches[axis]) + 3;
  }

  bool ReadsNeighboursOnly() const {
    return interpolation <= Interpolation::Label && interpolation != Interpolation::Cubic;
  }
};

/// Each output pixel is the first input, read where the moves take the pixel's point. The other inputs are
/// the moves' fields, in their order and of one type. Pixels with components take Nearest or Linear. For a
/// spline or a sinc, the first input has the type of the arithmetic.
struct Gather {
  static constexpr std::size_t kMostFields = 4;

  Box bounds; ///< The whole output.
  IndexToPoint toPoint;
  std::vector<Move> moves;
  Affine toIndex; ///< Of the input.
  Sampling sampling;
  PixelType arithmetic = PixelType::Float64; ///< Of the values, at least.
  /// An output pixel beyond this continuous index takes the point of this index.
  Triple lastIndex = kNoLastIndex;

  /// If there are any, the input is so many images, one after another along z. The output is then the number
  /// of the one that has the greatest value, or the first NaN.
  std::int64_t classes = 0;

  /// A further input, on the first one's grid, gives its nearest pixel in place of the fill value.
  bool extrapolates = false;
  bool addsField = false;  ///< The first move is an aligned field, whose pixel is added to the result.
  bool givesShift = false; ///< The result is how far the point has moved, and the first input is not read.
  bool movesEachPixel = false; ///< Even where the moves are affine, as a metric does.

  /// The first of those images.
  Box FirstClass(Box input) const {
    input.size[2] /= std::max<std::int64_t>(classes, 1);
    return input;
  }

  /// Then only the two ends of each row of `bounds` are moved, and its pixels are spread evenly between them.
  bool IsAffine() const;

  /// The continuous index that an output pixel takes its point from.
  Triple Held(const Extent& pixel) const {
    const Triple index = ToTriple(pixel);
    return {std::min(index[0], lastIndex[0]), std::min(index[1], lastIndex[1]),
            std::min(index[2], lastIndex[2])};
  }

  /// The input index of a continuous output index, as the affine moves alone give it.
  Triple IndexOf(const Triple& index) const;

  /// A part of the input that has all that `box` reads, if IsAffine(). Its size hardly depends on where `box`
  /// is.
  Box Footprint(const Box& box, const Box& input) const;
};

inline double NearestFloat(double value) {
  // GCC 12 drops a plain cast to float and back where it vectorises two of them.
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

inline Triple NearestFloats(const Triple& values) {
  return {NearestFloat(values[0]), NearestFloat(values[1]), NearestFloat(values[2])};
}

/// An affine move.
Triple Moved(const Move& move, const Triple& point);

EngineFacts FactsOf(const Gather& gather);

namespace cpu {
void Run(const Gather& gather, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Gather& gather, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
