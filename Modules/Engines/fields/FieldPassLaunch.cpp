#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/fields/FieldPass.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const FieldPass& pass, const Task& task, const Limits& limits) {
  const bool measures = task.counts.format.components > 1;
  Launch launch = StartRows("field_pass", task, PixelType::Float32, limits);
  launch.Define("DIMENSION", task.output.format.components);
  launch.Define("COMPOSES", pass.composes);
  launch.Define("MEASURES", measures);
  launch.Define("WHOLE_LENGTH", static_cast<std::int64_t>(FieldPass::kWholeLength));
  launch.Define("LONGEST_COUNTED", static_cast<std::int64_t>(FieldPass::kLongestCounted));
  Fields fields;
  fields.Add(PixelType::Float32, {pass.ofFirst, pass.ofSecond, pass.longest});
  for (const Triple& row : {pass.toSteps[0], pass.toSteps[1], pass.toSteps[2], pass.perSpacing}) {
    fields.Add(PixelType::Float32, {row.begin(), row.end()});
  }
  fields.Add(PixelType::Int32, {pass.hasWalls ? 1.0 : 0.0});
  for (const Box& outer : {task.bounds, task.inputs[1].box}) {
    for (int axis = 0; axis < 3; ++axis) {
      fields.Add(PixelType::Int32, {static_cast<double>(task.box.start[axis] - outer.start[axis])});
    }
    fields.Add(PixelType::Int32, {outer.size.begin(), outer.size.end()});
  }
  launch.arguments.push_back(fields.AsValue());
  if (measures) {
    launch.arguments.push_back(Argument::Pixels(task.counts));
  }
  return launch;
}

} // namespace voxa::detail::opencl
