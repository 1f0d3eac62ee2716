// The engines that read one pixel of each input for each pixel of output.

#include "Launches.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Pointwise& function, const Task& task, const Limits& limits) {
  Launch launch = StartRows("pointwise", task, function.arithmetic, limits, kPointwiseTiles);
  launch.Define("KIND", static_cast<std::int64_t>(function.kind));
  Fields fields;
  fields.Add(function.arithmetic, {function.lower, function.upper, function.shift, function.scale});
  launch.arguments.push_back(
      fields.Add(task.output.format.type, {function.inside, function.outside}).AsValue());
  if (function.Tallies()) {
    launch.arguments.push_back({Argument::Kind::Tally, {}, nullptr, sizeof(Tally)});
  }
  return launch;
}

Launch MakeLaunch(const Combination& combination, const Task& task, const Limits& limits) {
  constexpr std::size_t kKernelInputs = 6;
  Task padded = task;
  padded.inputs.resize(kKernelInputs, task.inputs[0]);
  Launch launch = StartRows("combination", padded, combination.arithmetic, limits);
  AddMerger(launch, combination.arithmetic, combination.merge);
  return launch;
}

} // namespace voxa::detail::opencl
