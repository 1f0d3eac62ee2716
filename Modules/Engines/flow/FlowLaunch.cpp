#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/flow/Flow.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Flow& flow, const Task& task, const Limits& limits) {
  const bool shares = flow.kind == FlowKind::CurvatureDiffusion;
  const TileShape tile = ChooseTile(shares ? kHeavyFlowTiles : kFlowTiles, limits);
  Extent share = ShareOfMarch(task, tile, 1, limits);
  share[0] -= shares ? 1 : 0;
  Task padded = task;
  padded.inputs.resize(2, task.inputs[0]);
  Launch launch = StartLaunch("flow", padded, flow.arithmetic, limits, tile.threads, share[2]);
  launch.groups = CountGroups(task.box, share);
  launch.Define("GROUP_X", tile.width);
  launch.Define("ROWS", tile.rows);
  launch.Define("KIND", static_cast<std::int64_t>(flow.kind));
  launch.Define("SHARES", shares);
  launch.Define("IS_FLAT", flow.dimension == 2);
  Fields fields;
  fields.Add(flow.arithmetic, {flow.scales.begin(), flow.scales.end()});
  fields.Add(flow.arithmetic, {flow.timeStep, flow.conductance, flow.energy.value_or(0)});
  launch.arguments.push_back(
      fields.Add(PixelType::Int32, {flow.energy ? 0.0 : 1.0, flow.hasFiniteShare ? 1.0 : 0.0}).AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
