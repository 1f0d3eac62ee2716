#pragma once

#include "Engines/Holder.h"
#include "Engines/expression/Formula.h"
#include "voxa/detail/Measures.h"

/// The engines that measure a term of a formula over a region. Each output pixel stands for one block of it.
/// The blocks depend on the region alone, so a result repeats whatever the threads and slabs are.
namespace voxa::detail {

struct Blocks {
  explicit Blocks(const Box& whole);
  Blocks(const Box& whole, const Extent& blockSize) : region(whole), size(blockSize) {}

  /// The output, which has a pixel for each block.
  Box Bounds() const;

  /// The part of the region that a box of the output stands for.
  Box PixelsOf(const Box& box) const;

  /// Whether each block is one unbroken run of each input's buffer.
  bool AreRunsOf(const std::vector<Volume>& inputs) const;

  Box region;
  Extent size{};
};

/// The output has the Moments of each block, as components of Float64.
struct BlockMoments {
  static constexpr PixelFormat kFormat = {PixelType::Float64, sizeof(Moments) / sizeof(double)};

  Blocks blocks;
  Formula formula;       ///< Its type is real.
  Formula::Term value;   ///< NaN is left out.
  Formula::Term isUsed;  ///< A test. A NaN is counted as one only where this passes.
  bool findsSums = true; ///< Otherwise it gives only the counts and the extremes.
};

/// The moments of all the blocks in so many bytes of a BlockMoments' output. Their sums take most of the
/// time.
Moments MergeBlocks(const void* blocks, std::size_t bytes, bool findsSums = true);

/// Adds to the node's counts, which has one for each bin. The output is the sum of each block's bin numbers,
/// as UInt32, so that the check of a new program has something to compare.
struct BlockHistogram {
  Blocks blocks;
  Formula formula;     ///< Its type is real.
  Formula::Term value; ///< NaN is in no bin.
  Bins bins;
};

EngineFacts FactsOf(const BlockMoments& moments);
EngineFacts FactsOf(const BlockHistogram& histogram);

namespace cpu {
void Run(const BlockMoments& moments, const Task& task, const Threads& threads);
void Run(const BlockHistogram& histogram, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const BlockMoments& moments, const Task& task, const Limits& limits);
Launch MakeLaunch(const BlockHistogram& histogram, const Task& task, const Limits& limits);
} // namespace opencl

} // namespace voxa::detail
