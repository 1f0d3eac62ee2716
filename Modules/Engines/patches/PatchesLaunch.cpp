#include "Engines/patches/Patches.h"
#include "Engines/resampling/GeometryLaunch.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const PatchPass& pass, const Task& task, const Limits& limits) {
  Task padded = task;
  padded.inputs.resize(5, task.inputs[0]);
  Launch launch = StartRows("patches", padded, PixelType::Float32, limits, kPixelTiles);
  launch.Define("KIND", static_cast<std::int64_t>(pass.kind));
  const Extent patch = pass.kind == PatchPass::Kind::Level ? Extent{} : pass.patch;
  launch.Define("PATCH_X", patch[0]);
  launch.Define("PATCH_Y", patch[1]);
  launch.Define("PATCH_Z", patch[2]);
  launch.Define("REPEATS_EDGES", pass.repeatsEdges && pass.kind == PatchPass::Kind::Estimates);
  launch.options += limits.dividesExactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "";
  Fields fields;
  for (const Volume& input : padded.inputs) {
    AddTo(fields, input.box);
  }
  AddAll(fields, task.bounds, task.box.start, pass.search)
      .Add(PixelType::Float32, {pass.meanThreshold, 1 / pass.meanThreshold, pass.varianceThreshold,
                                1 / pass.varianceThreshold, pass.greatest, PatchPass::kLeastLevel});
  launch.arguments.push_back(fields.AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
