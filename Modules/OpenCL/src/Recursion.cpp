#include "Launches.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Recursion& recursion, const Task& task, const Limits& limits) {
  const PixelType work = recursion.arithmetic;
  const std::size_t workBytes = Traits(work).bytes;
  const TileShape tile = ChooseTile(kLineTiles, limits, [&](const TileShape& shape) {
    return shape.threads * (kLineBlockBytes + workBytes + 2 * sizeof(cl_long));
  });
  const std::int64_t length = task.box.size[recursion.axis];
  const auto block = static_cast<std::int64_t>(kLineBlockBytes / workBytes);

  Launch launch = StartLaunch("recursion", task, work, limits, tile.threads);
  launch.groups = DivideUp(task.box.Pixels() / length, tile.threads);
  launch.Define("BLOCK", block);
  launch.Define("ALONG_X", recursion.axis == 0);

  Fields fields;
  for (const auto& pair : {recursion.poles, recursion.weights}) {
    fields.Add(work, {pair[0].real(), pair[0].imag(), pair[1].real(), pair[1].imag()});
  }
  fields.Add(work, {Recursion::kInputScale, recursion.flatResponse, recursion.sign, recursion.gain});
  launch.arguments.push_back(fields.Add(PixelType::Int32, {static_cast<double>(recursion.axis)}).AsValue());
  const std::uint64_t checkpoints = launch.groups * launch.threads * DivideUp(length, block);
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, checkpoints * 4 * workBytes});
  return launch;
}

} // namespace voxa::detail::opencl
