#include <algorithm>

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/morphology/Morphology.h"
#include "Engines/morphology/RoundExtremum.h"

namespace voxa::detail::opencl {
namespace {

/// As in second.cl.
Argument LayoutOf(const Volume& volume, const Box& box) {
  const Extent& size = volume.box.size;
  return Argument::Value(
      std::array<std::int64_t, 3>{size[0], size[0] * size[1], volume.box.Offset(box.start)});
}

Fields StartWindow(Launch& launch, PixelType type, bool isGreatest, double boundary) {
  launch.Define("IS_GREATEST", isGreatest);
  return Fields().Add(OrderedAs(type), {isGreatest ? Traits(type).lowest : Traits(type).highest, boundary});
}

Launch StartAlongRows(const LineExtremum& /*line*/, const Task& task, PixelType work, const Limits& limits) {
  constexpr std::int64_t kRadius = LineExtremum::kLargestRadiusAlongX;
  const TileShape tile = ChooseTile(kRowExtremumTiles, limits, [&](const TileShape& shape) {
    return 2 * (std::int64_t{shape.threads} * shape.rows + 2 * kRadius) * Traits(work).bytes;
  });
  const std::int64_t width = std::int64_t{tile.threads} * tile.rows;
  Launch launch = StartLaunch("row_extremum", task, work, limits, tile.threads);
  launch.groups = CountGroups(task.box, {width, 1, 1});
  launch.Define("WIDTH", width);
  launch.Define("LARGEST_RADIUS", kRadius);
  return launch;
}

Launch StartAcrossRows(const LineExtremum& line, const Task& task, PixelType work, const Limits& limits) {
  const TileShape tile = ChooseTile(kLineExtremumTiles, limits);
  Extent share = {tile.threads, 1, 1};
  share[line.axis] = 2 * line.radius + 1;
  Launch launch = StartLaunch("line_extremum", task, work, limits, tile.threads);
  launch.groups = CountGroups(task.box, share);
  launch.Define("AHEAD", tile.rows);
  return launch;
}

} // namespace

Launch MakeLaunch(const RoundExtremum& extremum, const Task& task, const Limits& limits) {
  const PixelType type = task.output.format.type;
  const auto [x, y, z] = extremum.shape.radius;
  const std::int64_t radius = std::max(x, y); // A tile's halo is as wide along both.
  Launch launch = StartMarch("round_extremum", task, OrderedAs(type), limits,
                             z <= kLargestShallowRadius ? kRoundTiles : kDeepRoundTiles, {radius, radius, z},
                             Border::Shrink, 2);
  std::string reaches;
  for (std::int64_t plane = -z; plane <= z; ++plane) {
    for (std::int64_t row = -radius; row <= radius; ++row) {
      reaches += (reaches.empty() ? "" : ",") + std::to_string(extremum.shape.Reach(row, plane));
    }
  }
  launch.Define("REACHES", reaches);
  launch.arguments.push_back(StartWindow(launch, type, extremum.isGreatest, extremum.boundary).AsValue());
  return launch;
}

Launch MakeLaunch(const Extremum& extremum, const Task& task, const Limits& limits) {
  const PixelType type = task.output.format.type;
  Task padded = task;
  padded.inputs.resize(2, task.inputs[0]);
  Launch launch = StartRows("extremum", padded, OrderedAs(type), limits, kExtremumTiles);
  launch.Define("HAS_SECOND", task.inputs.size() > 1);
  launch.arguments.push_back(LayoutOf(padded.inputs[1], task.box));

  std::vector<double> offsets;
  Extent least{};
  Extent greatest{};
  for (const Extent& offset : extremum.offsets) {
    offsets.insert(offsets.end(), offset.begin(), offset.end());
    offsets.push_back(0);
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], offset[axis]);
      greatest[axis] = std::max(greatest[axis], offset[axis]);
    }
  }
  Fields window = StartWindow(launch, type, extremum.isGreatest, extremum.boundary);
  window.Add(PixelType::Int32, {static_cast<double>(extremum.offsets.size())})
      .Add(PixelType::Int32, {least.begin(), least.end()});
  launch.arguments.push_back(window.Add(PixelType::Int32, {greatest.begin(), greatest.end()}).AsValue());
  launch.arguments.push_back(Fields().Add(PixelType::Int32, offsets).AsTable());
  return launch;
}

Launch MakeLaunch(const LineExtremum& line, const Task& task, const Limits& limits) {
  const PixelType type = task.output.format.type;
  Launch launch = (line.axis == 0 ? StartAlongRows : StartAcrossRows)(line, task, OrderedAs(type), limits);
  Fields window = StartWindow(launch, type, line.isGreatest, line.boundary);
  launch.arguments.push_back(
      window.Add(PixelType::Int32, {static_cast<double>(line.axis), static_cast<double>(line.radius)})
          .AsValue());
  return launch;
}

Launch MakeLaunch(const Relabel& labels, const Task& task, const Limits& limits) {
  const PixelType type = task.output.format.type;
  Task padded = task;
  padded.inputs.resize(2, task.inputs[0]);
  Launch launch = StartRows("relabel", padded, type, limits);
  launch.Define("KIND", static_cast<std::int64_t>(labels.kind));
  launch.Define("SECOND", Traits(padded.inputs[1].format.type).name);
  launch.arguments.push_back(LayoutOf(padded.inputs[1], task.box));
  launch.arguments.push_back(
      Fields().Add(type, {labels.foreground, labels.background, Traits(type).lowest}).AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
