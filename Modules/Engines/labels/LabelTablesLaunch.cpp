#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Core/DeviceErrors.h"
#include "Engines/labels/LabelTables.h"

namespace voxa::detail::opencl {
namespace {

void AddList(Launch& launch, const std::vector<double>& labels, const Task& task) {
  launch.arguments.push_back(Fields().Add(task.inputs[0].format.type, labels).AsTable());
  launch.arguments.push_back(Argument::Value(static_cast<std::int32_t>(labels.size())));
}

} // namespace

Launch MakeLaunch(const Lookup& lookup, const Task& task, const Limits& limits) {
  Launch launch = StartLanes("lookup", JoinRows(task), task.output.format.type, limits);
  AddList(launch, lookup.labels, task);
  launch.arguments.push_back(Fields().Add(task.output.format.type, lookup.values).AsTable());
  return launch;
}

Launch MakeLaunch(const LabelSums& sums, const Task& task, const Limits& limits) {
  if (*std::max_element(sums.region.size.begin(), sums.region.size.end()) > 1 << 24) {
    throw DeviceError("the image's lines are longer than the kernel can add up");
  }
  const bool hasValues = task.inputs.size() > 1;
  Task padded = task;
  padded.inputs.resize(2, task.inputs[0]);
  const TileShape tile = ChooseTile(kBlockTiles, limits);
  Launch launch = StartLaunch("label_sums", padded, hasValues ? PixelType::Float64 : PixelType::Int32, limits,
                              tile.threads);
  launch.groups = task.box.Pixels();
  const PixelType values = padded.inputs[1].format.type;
  launch.Define("VALUE", Traits(values).name);
  launch.Define("REAL", FitsFloat(values) || !hasValues ? "float" : "double");
  launch.Define("HAS_VALUES", hasValues);
  launch.Define("IS_SCALED", !sums.scalings.empty());
  launch.Define("AHEAD", tile.rows);

  /// As in label_sums.cl.
  struct Region {
    std::array<std::array<std::int64_t, 3>, 2> layouts;
    std::array<std::int32_t, 3> size, corner;
  } region{};
  const Box pixels = sums.PixelsOf(task.box);
  for (std::size_t input = 0; input < 2; ++input) {
    const Box& box = padded.inputs[input].box;
    region.layouts[input] = {box.size[0], box.size[0] * box.size[1], box.Offset(pixels.start)};
  }
  for (int axis = 0; axis < 3; ++axis) {
    region.size[axis] = static_cast<std::int32_t>(pixels.size[axis]);
    region.corner[axis] = static_cast<std::int32_t>(pixels.start[axis] - sums.region.start[axis]);
  }
  launch.arguments.push_back(Argument::Pixels(task.counts));
  launch.arguments.push_back(Argument::Value(region));
  AddList(launch, sums.labels, task);
  Fields scalings;
  for (const auto& [shift, scale, halves] : sums.scalings) {
    scalings.Add(PixelType::Float64, {shift, scale}).Add(PixelType::UInt32, {halves.begin(), halves.end()});
  }
  launch.arguments.push_back(scalings.AsTable());
  return launch;
}

} // namespace voxa::detail::opencl
