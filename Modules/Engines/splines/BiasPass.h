#pragma once

#include "Engines/splines/AxisProduct.h"

namespace voxa::detail {

/// One of N4's three passes over an image's logarithm, less a bias field that is never stored. All is in
/// Float32.
///
/// The first input is the logarithm, which is NaN at the pixels that do not count. Its layers are its slices,
/// or its rows in 2-D. The second is the field's spline, already evaluated within the layers: it has a layer
/// for each control point, and `basis` weighs those.
struct BiasPass {
  enum class Kind {
    /// A pixel for each block, with four components: the least and the greatest value, and the sum and the
    /// sum of squares of `exp(earlier - field) - 1`. The earlier field is a second spline, the third input.
    Range,
    /// Shares each value between the two nearest of the node's counts. A pixel for each block has the sum of
    /// its bin numbers, so that the check of a new program has something to compare.
    Histogram,
    /// Each value less its expected one, or 0 where it does not count; times any third input.
    Residual
  };

  static constexpr std::int64_t kBlockPixels = 1024; ///< Within a layer.
  static constexpr std::int64_t kBlockLayers = 16;
  static constexpr std::int64_t kWholeCount = 1 << 17; ///< What one pixel adds. A block's total fits 32 bits.
  static constexpr std::int64_t kMostLocalBins = 2048;

  struct Layers {
    std::int64_t pixels; ///< In each.
    std::int64_t count;

    std::int64_t Blocks() const { return DivideUp(pixels, kBlockPixels) * DivideUp(count, kBlockLayers); }
  };

  Kind kind = Kind::Range;
  int axis = 2; ///< Across the layers.
  std::shared_ptr<const BandMatrix> basis;
  std::int64_t skipped = 0; ///< So many pixels at the start of the image are not tried as the least.
  std::int64_t bins = 0;
  float least = 0; ///< The value at the middle of the first bin.
  float binWidth = 1;
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::vector<float> expected{}; ///< For each bin. A value outside them expects the last.

  Layers LayersOf(const Box& image) const { return {image.Pixels() / image.size[axis], image.size[axis]}; }
};

EngineFacts FactsOf(const BiasPass& pass);

namespace cpu {
void Run(const BiasPass& pass, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const BiasPass& pass, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
