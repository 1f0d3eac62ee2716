#include <algorithm>
#include <cmath>

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/rank/Rank.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

Launch NetworkLaunch(const Extent& radius, const Task& task, PixelType work, const Limits& limits) {
  const TileShape tile = ChooseTile(kNetworkTiles, limits);
  Launch launch = StartLaunch("rank_network", task, work, limits, tile.threads);
  // Neighbours along x would not be read and written together, so they are the last choice.
  const int axis = radius[2] >= std::max<std::int64_t>(radius[1], 1) ? 2 : radius[1] > 0 ? 1 : 0;
  const std::int64_t pairs = axis > 0 && WindowPixels(radius) <= kLargestRepeatedNetwork ? tile.rows : 1;
  Extent share = {tile.width, tile.threads / tile.width, 1};
  share[axis] *= 2 * pairs;
  launch.groups = CountGroups(task.box, share);
  launch.Define("PAIRS", pairs);
  launch.Define("GROUP_X", tile.width);
  launch.Define("AXIS", axis);
  launch.Define("RADIUS_X", radius[0]);
  launch.Define("RADIUS_Y", radius[1]);
  launch.Define("RADIUS_Z", radius[2]);
  launch.Define("IS_GPU", limits.isGPU);
  return launch;
}

std::int64_t CountEntries(const Extent& edges, const Extent& radius) {
  return Grow({{}, edges}, radius).Pixels();
}

/// A larger tile shares its sort among more pixels, and gives each of them more bits to count.
double CostOfTiles(const Extent& edges, const Extent& radius, const Box& box, std::int64_t block) {
  constexpr double kSpillCost = 1.5;
  constexpr double kBitsPerStep = 16;
  const std::int64_t entries = CountEntries(edges, radius);
  const auto sorted = static_cast<double>(std::max(entries, block));
  const double sort = sorted * std::pow(std::log2(sorted), 2) * (entries > block ? kSpillCost : 1);
  const auto bits = static_cast<double>(entries * Box{{}, edges}.Pixels());
  return static_cast<double>(CountGroups(box, edges)) * (sort + bits / kBitsPerStep);
}

/// Lengthens the edge that saves most entries for each pixel, unless the tile is the whole box.
bool GrowTile(Extent& edges, const Extent& radius, const Box& box) {
  std::array<double, 3> savings{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto edge = static_cast<double>(edges[axis]);
    const double halo = 2 * static_cast<double>(radius[axis]) + 0.01; // So that edges without one stay even.
    savings[axis] = edges[axis] < box.size[axis] ? halo / (edge * (edge + halo + 1)) : 0;
  }
  const auto axis = std::max_element(savings.begin(), savings.end()) - savings.begin();
  if (savings[axis] == 0) {
    return false;
  }
  ++edges[axis];
  return true;
}

Extent ChooseEdges(const Extent& radius, const Box& box, std::int64_t block, std::int64_t mostEntries) {
  Extent best = {1, 1, 1};
  Extent edges = best;
  while (GrowTile(edges, radius, box) && edges[0] + edges[1] + edges[2] <= kSortedTileEdges &&
         Box{{}, edges}.Pixels() <= kSortedTilePixels && CountEntries(edges, radius) <= mostEntries) {
    if (CostOfTiles(edges, radius, box, block) < CostOfTiles(best, radius, box, block)) {
      best = edges;
    }
  }
  return best;
}

int WordsAtHand(const TileShape& block) {
  return std::min(block.rows * block.threads / 32, 32);
}

Launch SortLaunch(const Extent& radius, const Task& task, PixelType work, const Limits& limits) {
  constexpr std::int64_t kMostEntries = std::int64_t{1} << 29;
  constexpr std::int64_t kMostPackedEntries = 1 << 16;
  const std::int64_t window = CountEntries({1, 1, 1}, radius);
  if (window > kMostEntries) {
    throw DeviceError("the window has more pixels than the kernels can sort");
  }
  const bool packs = Traits(task.inputs[0].format.type).bytes <= 2 && window <= kMostPackedEntries / 4;
  const std::size_t entryBytes = packs ? sizeof(std::uint32_t) : 2 * Traits(work).bytes;
  const TileShape shape = ChooseTile(kSortBlocks, limits, [&](const TileShape& candidate) {
    const std::size_t pitch = WordsAtHand(candidate) + 4; // As in rank_sort.cl.
    return entryBytes * candidate.rows * candidate.threads + kSortedTileEdges * pitch * sizeof(std::uint32_t);
  });
  const std::int64_t block = std::int64_t{shape.rows} * shape.threads;

  // Slabs are planned without this scratch, so it stays in proportion to them.
  const auto room = static_cast<std::int64_t>(std::min({kLargestSortScratch, limits.largestAllocation,
                                                        std::uint64_t{4} * task.inputs[0].MemberBytes()}) /
                                              entryBytes);
  const Extent edges = ChooseEdges(
      radius, task.box, block, std::min(std::max(room, block), packs ? kMostPackedEntries : kMostEntries));
  const std::int64_t entries = CountEntries(edges, radius);
  const bool spills = entries > block;

  Launch launch = StartLaunch("rank_sort", task, work, limits, shape.threads);
  launch.groups = CountGroups(task.box, edges);
  if (spills) {
    const std::int64_t enough = kGroupsPerComputeUnit * std::max(limits.computeUnits, 1);
    launch.groups = std::min<std::size_t>(launch.groups, std::clamp<std::int64_t>(room / entries, 1, enough));
  }
  launch.Define("KEY", work == PixelType::Float64 ? "ulong" : "uint");
  launch.Define("PACKS", packs);
  launch.Define("SPILLS", spills);
  launch.Define("BLOCK", block);
  launch.Define("WORDS", WordsAtHand(shape));
  launch.Define("TILE_PIXELS", kSortedTilePixels);
  launch.Define("TILE_EDGES", kSortedTileEdges);
  Fields tile;
  tile.Add(PixelType::Int32, {radius.begin(), radius.end()})
      .Add(PixelType::Int32, {edges.begin(), edges.end()});
  launch.arguments.push_back(tile.AsValue());
  launch.arguments.push_back(
      {Argument::Kind::Scratch, {}, nullptr, (spills ? launch.groups * entries : 1) * entryBytes});
  return launch;
}

} // namespace

Launch MakeLaunch(const Rank& rank, const Task& task, const Limits& limits) {
  const PixelType work = OrderedAs(task.inputs[0].format.type);
  const double registers = WindowPixels(rank.radius) * static_cast<double>(Traits(work).bytes) / 4;
  const bool hasNetwork = rank.radius != Extent{} && registers <= kLargestNetwork;
  return (hasNetwork ? NetworkLaunch : SortLaunch)(rank.radius, task, work, limits);
}

} // namespace voxa::detail::opencl
