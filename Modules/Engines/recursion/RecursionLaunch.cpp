// The engines that run along whole lines, both ways.

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/recursion/Recursion.h"

namespace voxa::detail::opencl {
namespace {

/// As in recursion.cl, for segments of `block` pixels.
Argument CoefficientsOf(const Recursion& recursion, std::int64_t block) {
  using Pair = std::array<std::complex<double>, 2>;
  const auto append = [](std::vector<double>& values, const Pair& pair) {
    values.insert(values.end(), {pair[0].real(), pair[0].imag(), pair[1].real(), pair[1].imag()});
  };
  std::vector<double> weights;
  weights.reserve(4 * block);
  const auto times = [](const Pair& a, const Pair& b) { return Pair{a[0] * b[0], a[1] * b[1]}; };
  Pair power = {1, 1};
  for (std::int64_t distance = 0; distance < block; ++distance) {
    power = distance == 0 ? power : times(power, recursion.poles);
    append(weights, times(recursion.weights, power));
  }
  std::vector<double> factors;
  for (const Pair& factor : {recursion.poles, power, times(power, recursion.poles)}) {
    append(factors, factor);
  }
  const PixelType work = recursion.arithmetic;
  return Fields()
      .Add(work, factors)
      .Add(work, weights)
      .Add(work, {Recursion::kInputScale, recursion.flatResponse, recursion.sign, recursion.gain})
      .Add(PixelType::Int32, {static_cast<double>(recursion.nanReach.value_or(0))})
      .AsValue();
}

/// The local memory of a work-item that moves so many bytes of a row through it.
std::size_t ExchangeBytes(int axis, std::size_t rowBytes) {
  return axis == 0 ? rowBytes + 3 * sizeof(std::int64_t) : 0;
}

} // namespace

Launch MakeLaunch(const Recursion& recursion, const Task& task, const Limits& limits) {
  constexpr std::size_t kOtherArgumentBytes = 448; // Beside the weights.
  const int axis = recursion.axis;
  const std::size_t workBytes = Traits(recursion.arithmetic).bytes;
  const std::size_t pixelBytes =
      std::max({workBytes, task.inputs[0].format.Bytes(), task.output.format.Bytes()});
  const bool takesLongBlock = 4 * kSegmentPixels * workBytes + kOtherArgumentBytes <= limits.argumentBytes;
  const std::int64_t block = takesLongBlock ? kSegmentPixels : kSegmentPixels / 2;
  const TileShapes& shapes = axis == 0                     ? kRowSegmentTiles
                             : workBytes == sizeof(double) ? kDoubleSegmentTiles
                                                           : kSegmentTiles;
  const TileShape tile = ChooseTile(shapes, limits, [&](const TileShape& shape) {
    return shape.threads *
           (ExchangeBytes(axis, block * pixelBytes) + 2 * (5 * workBytes + sizeof(std::int32_t)));
  });
  // The cut changes the rounding, so nothing that slabs or streaming could change may decide on it.
  const std::int64_t length = task.box.size[axis];
  const std::int64_t rounds = DivideUp(length, block * (tile.threads / tile.width));
  const std::int64_t segments = DivideUp(length, block * rounds);
  const std::int64_t lines = tile.threads / segments / tile.width * tile.width;

  Launch launch = StartLaunch("recursion", task, recursion.arithmetic, limits, tile.threads);
  launch.groups = DivideUp(task.box.Pixels() / length, lines);
  launch.Define("BLOCK", block);
  launch.Define("ALONG_X", axis == 0);
  launch.Define("HAS_ROUNDS", rounds > 1);
  launch.Define("CONFINES_NAN", recursion.nanReach.has_value());
  launch.arguments.push_back(CoefficientsOf(recursion, block));
  const std::array<std::int64_t, 4> cut = {axis, lines, segments, rounds};
  launch.arguments.push_back(Fields().Add(PixelType::Int32, {cut.begin(), cut.end()}).AsValue());
  const std::uint64_t notes = rounds > 1 ? launch.groups * lines * rounds : 1;
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, notes * 8 * workBytes});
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
  const TileShape tile = ChooseTile(kLineTiles, limits, [&](const TileShape& shape) {
    return shape.threads * ExchangeBytes(filter.axis, kLineBlockBytes);
  });
  const std::int64_t length = task.box.size[filter.axis];
  const auto block = static_cast<std::int64_t>(kLineBlockBytes / Traits(work).bytes);

  Launch launch = StartLaunch("spline_prefilter", task, work, limits, tile.threads);
  launch.groups = DivideUp(task.box.Pixels() / length, tile.threads);
  launch.arguments.push_back(fields.AsValue());
  launch.arguments.push_back(Fields().Add(work, start.following).AsTable());
  const std::uint64_t checkpoints = launch.groups * launch.threads * DivideUp(length, block);
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, checkpoints * Traits(work).bytes});
  launch.Define("BLOCK", block);
  launch.Define("ALONG_X", filter.axis == 0);
  launch.Define("CONFINES_NAN", filter.confinesNaN);
  return launch;
}

} // namespace voxa::detail::opencl
