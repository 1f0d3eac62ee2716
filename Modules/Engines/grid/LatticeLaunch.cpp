#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/grid/Lattice.h"

namespace voxa::detail::opencl {
namespace {

/// As in rearrangement.cl.
struct Walk {
  Extent first, steps, sizes, strides;
};

} // namespace

Launch MakeLaunch(const Rearrangement& rearrangement, const Task& task, const Limits& limits) {
  const Box& input = task.inputs[0].box;
  const Extent source = rearrangement.SourceOf(task.box.start);
  Walk walk{{}, rearrangement.steps, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const int along = rearrangement.axes[axis];
    walk.first[axis] = source[along] - input.start[along];
    walk.sizes[axis] = input.size[along];
    walk.strides[axis] = input.Strides()[along];
  }
  Launch launch = StartRows("rearrangement", task, task.output.format.type, limits, kPointwiseTiles);
  launch.arguments.push_back(Argument::Value(walk));
  launch.arguments.push_back(Fields().Add(task.output.format.type, {rearrangement.fill}).AsValue());
  return launch;
}

Launch MakeLaunch(const BinMean& mean, const Task& task, const Limits& limits) {
  Launch launch = StartRows("bin_mean", task, PixelType::Float64, limits);
  launch.arguments.push_back(Argument::Value(task.inputs[0].box.Offset(mean.BinsOf(task.box).start)));
  launch.arguments.push_back(
      Fields()
          .Add(PixelType::Float64, {1 / static_cast<double>(Box{{}, mean.factors}.Pixels())})
          .Add(PixelType::Int32, {mean.factors.begin(), mean.factors.end()})
          .AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
