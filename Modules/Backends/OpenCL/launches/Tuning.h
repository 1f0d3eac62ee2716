#pragma once

#include <array>
#include <cstdint>

/// Every size that was chosen by measurement, on an NVIDIA H100 or H200. Only the segments, and the lanes of
/// a sum, change a result, in its last bits.
namespace voxa::detail::opencl {

/// A work-group of `width` by `threads / width` work-items, each of which computes `rows` pixels.
struct TileShape {
  int threads;
  int width;
  int rows;

  int Height() const { return threads / width * rows; }
};

/// Best first; a kernel takes the first that the device's limits allow.
using TileShapes = std::array<TileShape, 3>;

inline constexpr TileShape kSmallestTile = {64, 16, 2};
inline constexpr TileShapes kNarrowWindowTiles = {{{128, 32, 8}, {128, 32, 4}, kSmallestTile}};
inline constexpr TileShapes kWideWindowTiles = {{{128, 32, 4}, {64, 32, 4}, kSmallestTile}};
inline constexpr TileShapes kStencilTiles = {{{128, 64, 4}, {128, 32, 4}, kSmallestTile}};
inline constexpr TileShapes kAxisTiles = {{{128, 32, 16}, {64, 32, 16}, {32, 32, 16}}};
inline constexpr TileShapes kAlongXTiles = {{{128, 32, 8}, {64, 32, 8}, {32, 32, 8}}};
inline constexpr TileShapes kRowTiles = {{{256, 64, 4}, {128, 32, 4}, {64, 32, 4}}};
inline constexpr TileShapes kPointwiseTiles = {{{256, 64, 8}, {128, 32, 8}, {64, 32, 8}}};
inline constexpr TileShapes kNetworkTiles = {{{128, 32, 4}, {64, 32, 4}, {32, 32, 4}}};
inline constexpr TileShapes kFlowTiles = {{{128, 32, 4}, {64, 32, 4}, {32, 32, 4}}};
inline constexpr TileShapes kHeavyFlowTiles = {{{128, 32, 2}, {64, 32, 2}, {32, 32, 2}}};
inline constexpr TileShapes kExtremumTiles = {{{128, 32, 8}, {64, 32, 8}, {32, 32, 8}}};
inline constexpr TileShapes kRoundTiles = {{{128, 32, 8}, {128, 32, 4}, kSmallestTile}};
/// A work-item holds a value for each plane of each of its pixels.
inline constexpr std::int64_t kLargestShallowRadius = 5;
inline constexpr TileShapes kDeepRoundTiles = {{{128, 32, 4}, {64, 32, 4}, kSmallestTile}};
inline constexpr TileShapes kBorderTiles = {{{128, 128, 1}, {64, 64, 1}, {32, 32, 1}}};
inline constexpr TileShapes kEnvelopeTiles = {{{128, 128, 2}, {64, 64, 2}, {32, 32, 2}}};
inline constexpr TileShapes kLineExtremumTiles = {{{128, 128, 8}, {64, 64, 8}, {32, 32, 8}}};
inline constexpr TileShapes kRowExtremumTiles = {{{64, 64, 8}, {64, 64, 4}, {32, 32, 4}}};
/// The width sets the order of a sum, and so is the same on every device.
inline constexpr TileShapes kSumTiles = {{{256, 32, 1}, {64, 32, 1}, {32, 32, 1}}};

/// The neighbouring pixels that a work-item moves at once, given the bytes of each.
constexpr std::int64_t LanesFor(std::size_t pixelBytes) {
  return pixelBytes <= 2 ? 16 : pixelBytes <= 4 ? 8 : 4;
}
/// A kernel that also stores them is quickest with 16 bytes, which one instruction moves.
constexpr std::int64_t ExpressionLanesFor(std::size_t pixelBytes) {
  return pixelBytes == 1 ? 16 : pixelBytes == 2 ? 8 : 4;
}
inline constexpr TileShapes kLaneTiles = {{{128, 128, 1}, {64, 64, 1}, {32, 32, 1}}};

/// A work-group measures a block of pixels. For labels, each work-item loads `rows` of them ahead.
inline constexpr TileShapes kBlockTiles = {{{256, 256, 8}, {64, 64, 8}, {32, 32, 8}}};
/// A histogram of up to this many bins is counted in local memory first.
inline constexpr std::int64_t kLocalBins = 4096;
/// A work-item of the components takes a word of 32 pixels, and writes `rows` pixels.
inline constexpr TileShapes kWordTiles = {{{128, 32, 8}, {64, 32, 8}, {32, 32, 8}}};
/// Each work-item of a reconstruction holds a share of a tile of 512 pixels.
inline constexpr TileShapes kFloodTiles = {{{128, 128, 4}, {64, 64, 8}, {32, 32, 16}}};
inline constexpr TileShapes kPixelTiles = {{{128, 32, 1}, {64, 32, 1}, {32, 32, 1}}};
inline constexpr TileShapes kEigenTiles = {{{128, 64, 2}, {64, 32, 2}, {32, 32, 2}}};

/// A window along one axis loads this many taps ahead. Along x, local memory serves the last number at a
/// time.
inline constexpr std::int64_t kTapsAhead = 4;
inline constexpr std::int64_t kTapsAheadAlongX = 8;
inline constexpr std::int64_t kStagedTaps = 64;
static_assert(kStagedTaps % kTapsAheadAlongX == 0);

/// A bilateral filter's table of up to this size is kept in local memory.
inline constexpr std::size_t kLocalSteps = 256;

/// The 32-bit registers that a median's window may take.
inline constexpr double kLargestNetwork = 125;
/// With a window of up to this many pixels, a work-item takes several pairs of them.
inline constexpr double kLargestRepeatedNetwork = 27;

/// Beyond that a tile is sorted, `threads * rows` entries at a time. Its edges have at most this product and
/// sum.
inline constexpr TileShapes kSortBlocks = {{{256, 256, 16}, {128, 128, 16}, {64, 64, 8}}};
inline constexpr std::int64_t kSortedTilePixels = 4096;
inline constexpr std::int64_t kSortedTileEdges = 64;
inline constexpr std::uint64_t kLargestSortScratch = std::uint64_t{256} << 20;

/// A prefilter's work-items take a line each, and hold this much of it in registers at a time.
inline constexpr TileShapes kLineTiles = {{{64, 64, 1}, {32, 32, 1}, {32, 32, 1}}};
inline constexpr int kLineBlockBytes = 128;

/// A recursion's work-items take a segment of this many pixels each. A work-group has at least `width` lines.
inline constexpr std::int64_t kSegmentPixels = 32;
inline constexpr TileShapes kSegmentTiles = {{{256, 8, 1}, {64, 4, 1}, {32, 2, 1}}};
inline constexpr TileShapes kDoubleSegmentTiles = {{{128, 8, 1}, {64, 4, 1}, {32, 2, 1}}};
inline constexpr TileShapes kRowSegmentTiles = {{{128, 1, 1}, {64, 1, 1}, {32, 1, 1}}};

/// A distance map's lines are cut into segments until there are this many, or they would be this short.
inline constexpr std::int64_t kEnoughEnvelopes = 131072;
inline constexpr std::int64_t kShortestEnvelope = 16;
inline constexpr std::int64_t kSearchedAhead = 8;

/// A gather's work-items take `rows` pixels of one row each, and a group is this many slices deep.
inline constexpr TileShapes kGatherTiles = {{{128, 16, 32}, {64, 16, 32}, {32, 16, 32}}};
inline constexpr TileShapes kWarpTiles = {{{128, 32, 8}, {64, 32, 8}, {32, 16, 16}}};
inline constexpr TileShapes kFlatWarpTiles = {{{128, 32, 4}, {64, 32, 4}, {32, 32, 4}}};
inline constexpr int kGatherDepth = 2;
inline constexpr TileShapes kForceTiles = {{{128, 32, 1}, {64, 32, 1}, {32, 32, 1}}};

/// Each work-group fills a joint histogram of its own, from at least so many points.
inline constexpr std::int64_t kTableThreads = 64;
inline constexpr std::int64_t kLeastTablePoints = 256;
inline constexpr std::uint64_t kLargestTableScratch = std::uint64_t{32} << 20;

inline constexpr std::int64_t kLargestNarrowRadius = 2;

/// Beyond this, the sums along z no longer fit in registers.
inline constexpr std::int64_t kLargestFusedRadius = 8;

/// The slices that a marching work-group computes. More waste less on the halo, but leave fewer groups.
constexpr std::int64_t MarchDepth(std::int64_t radius) {
  return 8 + 24 * radius;
}
inline constexpr std::int64_t kGroupsPerComputeUnit = 4;

/// A device with memory of its own keeps this part of it for reuse, since allocating takes longer than most
/// filters.
inline constexpr std::uint64_t kIdleShareOfDevice = 12;

inline constexpr std::uint64_t kLargestChunkBytes = std::uint64_t{32} << 20;
/// Pinning a MiB takes as long as moving 25, so a device begins with chunks that are smaller and a little
/// slower.
inline constexpr std::uint64_t kLargestEarlyChunkBytes = std::uint64_t{8} << 20;
inline constexpr std::uint64_t kEarlyBytes = std::uint64_t{512} << 20;
/// A smaller download is over before a second queue could overlap it with anything.
inline constexpr std::uint64_t kLeastStagedBytes = std::uint64_t{256} << 10;
/// Smaller chunks are copied several at a time, so that each thread has enough to do.
inline constexpr std::size_t kLargestBatch = 8;
inline constexpr std::size_t kBatchesInFlight = 2; ///< In each direction. More only delay the first run.

} // namespace voxa::detail::opencl
