#include "Launches.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Rank& rank, const Task& task, const Limits& limits) {
  const PixelType work = OrderedAs(task.inputs[0].format.type);
  const auto [x, y, z] = rank.radius;
  const double registers = WindowPixels(rank.radius) * static_cast<double>(Traits(work).bytes) / 4;
  if (x == y && x > 0 && z <= x && registers <= kLargestNetwork) {
    const TileShape tile = ChooseTile(kNetworkTiles, limits);
    Launch launch = StartLaunch("rank_network", task, work, limits, tile.threads);
    const std::int64_t pairs = x == 1 ? tile.rows : 1;
    launch.groups = CountGroups(
        task.box, {tile.width, tile.threads / tile.width * (z == 0 ? 2 * pairs : 1), z == 0 ? 1 : 2 * pairs});
    launch.Define("PAIRS", pairs);
    launch.Define("GROUP_X", tile.width);
    launch.Define("RADIUS", x);
    launch.Define("RADIUS_Z", z);
    launch.Define("IS_GPU", limits.isGPU);
    return launch;
  }
  Launch launch = StartRows("rank_search", task, work, limits);
  launch.Define("KEY", work == PixelType::Float64 ? "long" : "int");
  launch.arguments.push_back(
      Fields().Add(PixelType::Int32, {rank.radius.begin(), rank.radius.end()}).AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
