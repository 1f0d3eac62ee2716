#include "Engines/fields/FieldUpdates.h"
#include "Engines/resampling/GeometryLaunch.h"

namespace voxa::detail::opencl {
namespace {

/// `fields` begins the kernel's struct, and the inputs' boxes and the first pixel end it.
Launch LaunchUpdate(const std::string& kernel, Fields fields, const Task& task, const Limits& limits) {
  Launch launch = StartRows(kernel, task, PixelType::Float64, limits, kPixelTiles);
  launch.Define("DIMENSION", task.output.format.components);
  launch.Define("SECOND", Traits(task.inputs[1].format.type).name);
  launch.arguments.push_back(
      AddAll(fields, task.inputs[0].box, task.inputs[1].box, task.box.start).AsValue());
  return launch;
}

} // namespace

Launch MakeLaunch(const InverseStep& step, const Task& task, const Limits& limits) {
  const Extent beyond = Grow(task.bounds, {1, 1, 1}).start;
  const auto [lower, upper] = step.walls.value_or(std::array{beyond, beyond});
  Fields fields;
  AddAll(fields, step.perSpacing).Add(PixelType::Float64, {step.rate, step.longest});
  return LaunchUpdate("inverse_step", AddAll(fields, lower, upper), task, limits);
}

Launch MakeLaunch(const SymmetricForce& force, const Task& task, const Limits& limits) {
  Fields fields;
  AddAll(fields, force.perSpacing, force.direction)
      .Add(PixelType::Float64, {force.ofWarped, force.ofFixed, force.perNormalizer, force.leastDifference,
                                SymmetricForce::kLeastDenominator, force.outside});
  return LaunchUpdate("symmetric_force", AddAll(fields, task.bounds), task, limits);
}

} // namespace voxa::detail::opencl
