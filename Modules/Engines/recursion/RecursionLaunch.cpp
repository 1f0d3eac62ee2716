// The engines that run along whole lines, both ways.

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/recursion/Recursion.h"

namespace voxa::detail::opencl {
namespace {

/// A launch of a kernel that uses lines.cl. After `own`, its arguments end with scratch for `states` values a
/// block.
Launch LaunchLines(const std::string& kernel, const Task& task, PixelType work, int axis, int segments,
                   const Limits& limits, const std::vector<Argument>& own, int states) {
  const std::size_t workBytes = Traits(work).bytes;
  const std::size_t exchangeBytes =
      kLineBlockBytes + workBytes + 2 * sizeof(std::int64_t) + sizeof(std::int32_t);
  const std::size_t segmentBytes = 3 * workBytes * states;
  const TileShapes shapes = segments > 1 && axis != 0 ? kSegmentTiles : kLineTiles;
  const TileShape tile = ChooseTile(shapes, limits, [&](const TileShape& shape) {
    return shape.threads * ((axis == 0 ? exchangeBytes : 0) + (segments > 1 ? segmentBytes : 0));
  });
  const std::int64_t length = task.box.size[axis];
  const auto block = static_cast<std::int64_t>(kLineBlockBytes / workBytes);

  Launch launch = StartLaunch(kernel, task, work, limits, tile.threads);
  launch.groups = DivideUp(task.box.Pixels() / length, tile.threads / segments);
  launch.Define("BLOCK", block);
  launch.Define("SEGMENTS", segments);
  launch.Define("ALONG_X", axis == 0);
  launch.arguments.insert(launch.arguments.end(), own.begin(), own.end());
  const std::uint64_t checkpoints = launch.groups * launch.threads * DivideUp(length, segments * block);
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, checkpoints * states * workBytes});
  return launch;
}

} // namespace

Launch MakeLaunch(const Recursion& recursion, const Task& task, const Limits& limits) {
  const PixelType work = recursion.arithmetic;
  Fields fields;
  for (const auto& pair : {recursion.poles, recursion.weights}) {
    fields.Add(work, {pair[0].real(), pair[0].imag(), pair[1].real(), pair[1].imag()});
  }
  fields.Add(work, {Recursion::kInputScale, recursion.flatResponse, recursion.sign, recursion.gain});
  fields.Add(PixelType::Int32,
             {static_cast<double>(recursion.axis), static_cast<double>(recursion.nanReach.value_or(0))});
  // Segments change the rounding, so nothing that slabs or streaming could change may decide on them.
  const int segments = task.box.size[recursion.axis] >= kShortestSegmentedLine ? kSegments : 1;
  Launch launch =
      LaunchLines("recursion", task, work, recursion.axis, segments, limits, {fields.AsValue()}, 4);
  launch.Define("CONFINES_NAN", recursion.nanReach.has_value());
  if (recursion.nanReach) {
    // An int for each checkpoint of four values.
    std::uint64_t& scratch = launch.arguments.back().memoryBytes;
    scratch += scratch / Traits(work).bytes;
  }
  return launch;
}

Launch MakeLaunch(const SplinePrefilter& filter, const Task& task, const Limits& limits) {
  const double pole = filter.pole;
  const PixelType work = filter.arithmetic;
  const SplinePrefilter::Start start = filter.StartOf(task.box.size[filter.axis]);
  Fields fields;
  fields.Add(work,
             {filter.Gain(), pole, pole / (pole * pole - 1), 1 / (1 - pole), start.last, start.divisor});
  fields.Add(PixelType::Int32,
             {static_cast<double>(start.following.size()), static_cast<double>(filter.axis)});
  const Argument following = Fields().Add(work, start.following).AsTable();
  Launch launch =
      LaunchLines("spline_prefilter", task, work, filter.axis, 1, limits, {fields.AsValue(), following}, 1);
  launch.Define("CONFINES_NAN", filter.confinesNaN);
  return launch;
}

} // namespace voxa::detail::opencl
