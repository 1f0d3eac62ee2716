#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/labels/Reconstruction.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Reconstruction& reconstruction, const Task& task, const Limits& limits) {
  const bool isFlat = task.box.size[2] == 1;
  const Extent edges = isFlat ? Extent{32, 16, 1} : Extent{8, 8, 8};
  const TileShape tile = ChooseTile(kFloodTiles, limits);
  Launch launch =
      StartLaunch("reconstruction", task, OrderedAs(task.output.format.type), limits, tile.threads);
  launch.Define("EDGE_X", edges[0]);
  launch.Define("EDGE_Y", edges[1]);
  launch.Define("EDGE_Z", edges[2]);
  launch.Define("IS_FULL", reconstruction.isFull);
  launch.Define("IS_DILATION", reconstruction.isDilation);
  launch.groups = CountGroups(task.box, edges);

  // A stage takes every second tile along each axis, so that no two of its tiles touch. The last counts those
  // that are left.
  const std::size_t ofColour = CountGroups(task.box, {2 * edges[0], 2 * edges[1], 2 * edges[2]});
  const int colours = isFlat ? 4 : 8;
  for (int turn = 0; turn < colours * reconstruction.rounds; ++turn) {
    launch.laterStages.push_back({turn % colours, ofColour});
  }
  launch.laterStages.push_back(
      {-2, static_cast<std::size_t>(DivideUp(static_cast<std::int64_t>(launch.groups), tile.threads))});

  const Box& second = task.inputs[1].box;
  launch.arguments.push_back(Argument::Pixels(task.counts));
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, launch.groups * sizeof(std::int32_t)});
  launch.arguments.push_back(Argument::Value(std::array<std::int64_t, 3>{
      second.size[0], second.size[0] * second.size[1], second.Offset(task.box.start)}));
  launch.arguments.push_back(Argument::Value(std::int32_t{-1}));
  return launch;
}

} // namespace voxa::detail::opencl
