#include "Engines/metrics/Parzen.h"
#include "Engines/metrics/Probe.h"
#include "Engines/resampling/GeometryLaunch.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

/// As in parzen.cl.
Fields FieldsOf(const Parzen& parzen) {
  Fields fields;
  fields
      .Add(PixelType::Float64, {parzen.fixedWidth, parzen.fixedOffset, 1 / parzen.movingWidth,
                                parzen.movingOffset, parzen.least, parzen.greatest})
      .Add(PixelType::Int32, {static_cast<double>(parzen.bins), parzen.isInFloat ? 1.0 : 0.0});
  return fields;
}

} // namespace

Launch MakeLaunch(const Probe& probe, const Task& task, const Limits& limits) {
  Task padded = task;
  padded.inputs.resize(3, task.inputs[0]);
  Launch launch = StartRows("probe", padded, PixelType::Float64, limits, kPixelTiles);
  launch.Define("DIMENSION", probe.dimension);
  launch.Define("GIVES_VALUES", probe.givesValues);
  launch.Define("IMAGE", Traits(task.inputs[1].format.type).name);
  launch.Define("COMPONENTS", task.inputs[1].format.components);
  launch.Define("FIELD", Traits(padded.inputs[2].format.type).name);
  launch.Define("HAS_FIELD", task.inputs.size() > 2);
  Fields fields;
  AddAll(fields.Add(PixelType::Float64, {probe.fill}), probe.toPoint, probe.toImage, probe.toIndex,
         probe.spacing, probe.gains, task.inputs[1].box, padded.inputs[2].box, task.box.start);
  launch.arguments.push_back(fields.Add(PixelType::Int32, {probe.isWeighted ? 1.0 : 0.0}).AsValue());
  return launch;
}

Launch MakeLaunch(const JointHistogram& histogram, const Task& task, const Limits& limits) {
  const std::int64_t points = task.bounds.Pixels();
  const std::int64_t size = task.box.Pixels();
  const auto room = static_cast<std::int64_t>(std::min(kLargestTableScratch, limits.largestAllocation) / 8);
  if (limits.workGroupSize < kTableThreads || size > room || points >= 1 << 30) {
    throw DeviceError("the device's work-groups or memory are too small for the joint histogram");
  }
  const std::int64_t share =
      RoundUp(std::max(DivideUp(points, room / size), kLeastTablePoints), kTableThreads);
  Task padded = task;
  padded.inputs.resize(4, task.inputs[0]);
  Launch launch = StartLaunch("joint_histogram", padded, PixelType::Float64, limits, kTableThreads);
  launch.Define("DIMENSION", histogram.dimension);
  launch.groups = DivideUp(points, share);
  launch.laterStages.push_back({1, static_cast<std::size_t>(DivideUp(size, kTableThreads))});
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, launch.groups * size * sizeof(double)});
  launch.arguments.push_back(FieldsOf(histogram.parzen).AsValue());
  launch.arguments.push_back(Argument::Value(static_cast<std::int32_t>(points)));
  launch.arguments.push_back(Argument::Value(static_cast<std::int32_t>(share)));
  launch.arguments.push_back(Argument::Value(std::int32_t{0}));
  return launch;
}

Launch MakeLaunch(const ParzenWeights& weights, const Task& task, const Limits& limits) {
  Launch launch = StartRows("parzen_weights", task, PixelType::Float64, limits, kPixelTiles);
  launch.arguments.push_back(FieldsOf(weights.parzen).AsValue());
  Fields place;
  launch.arguments.push_back(AddAll(place, task.inputs[1].box, task.box.start).AsValue());
  launch.arguments.push_back(
      {Argument::Kind::Table,
       {reinterpret_cast<const char*>(weights.factors.data()), weights.factors.size() * sizeof(double)}});
  launch.Define("DIMENSION", 3);
  return launch;
}

} // namespace voxa::detail::opencl
