#include "Engines/resampling/Gather.h"
#include "Engines/resampling/GeometryLaunch.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

Argument TableOfMoves(const Gather& gather, const Task& task) {
  Fields table;
  std::size_t fields = 0;
  for (const Move& move : gather.moves) {
    const bool hasField = move.kind != Move::Kind::Affine;
    const std::size_t field = hasField ? fields++ : 0;
    AddAll(table, move.map, hasField ? task.inputs[field + 1].box : Box{})
        .Add(PixelType::Int32,
             {static_cast<double>(move.kind), static_cast<double>(field), move.isInFloat ? 1.0 : 0.0, 0});
  }
  return table.AsTable();
}

/// Defines what kernel_sample.cl needs.
void AddKernel(Launch& launch, const Sampling& sampling) {
  constexpr std::int64_t kMostGaussianTaps = 64;
  const KernelShape& kernel = sampling.kernel;
  std::int64_t taps = sampling.Taps();
  if (sampling.interpolation == Interpolation::GaussianLabel) {
    throw DeviceError("ties between Gaussian labels are settled by the last bits of the host's arithmetic");
  }
  if (sampling.interpolation == Interpolation::Gaussian) {
    taps =
        RoundUp(std::max({sampling.GaussianTaps(0), sampling.GaussianTaps(1), sampling.GaussianTaps(2)}), 16);
    if (taps > kMostGaussianTaps) {
      throw DeviceError("the Gaussian interpolator is wider than the kernel can hold");
    }
  }
  launch.Define("TAPS", taps);
  Fields fields;
  AddAll(fields, kernel.scales, kernel.reaches)
      .Add(PixelType::Float64, {sampling.logGammaOfHalf})
      .Add(PixelType::Int32, {static_cast<double>(kernel.window), kernel.isZeroOutside ? 1.0 : 0.0,
                              kernel.sumsToOne ? 1.0 : 0.0});
  launch.arguments.push_back(fields.AsValue());
}

} // namespace

Launch MakeLaunch(const Gather& gather, const Task& task, const Limits& limits) {
  const Sampling& sampling = gather.sampling;
  const bool isAligned = gather.moves.size() == 1 && gather.moves[0].kind == Move::Kind::AlignedField &&
                         gather.lastIndex == kNoLastIndex;
  const TileShape tile = ChooseTile(!isAligned                ? kGatherTiles
                                    : sampling.dimension == 2 ? kFlatWarpTiles
                                                              : kWarpTiles,
                                    limits);
  const int depth = sampling.dimension == 3 ? kGatherDepth : 1;
  Task padded = task;
  const std::size_t fieldCount = task.inputs.size() - (gather.extrapolates ? 2 : 1);
  padded.inputs.resize(1 + fieldCount);
  padded.inputs.resize(1 + Gather::kMostFields, task.inputs[0]);
  padded.inputs.push_back(gather.extrapolates ? task.inputs.back() : task.inputs[0]);
  Launch launch =
      StartSampling("gather", padded, gather.arithmetic, sampling.dimension, limits, tile.threads);
  launch.groups =
      CountGroups(task.box, {std::int64_t{tile.width} * tile.rows, tile.threads / tile.width / depth, depth});
  launch.Define("GROUP_X", tile.width);
  launch.Define("GROUP_Z", depth);
  launch.Define("RUN", tile.rows);
  launch.Define("INTERPOLATION", static_cast<std::int64_t>(sampling.interpolation));
  std::int64_t exceptions = 0;
  std::int64_t nearest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    exceptions |= sampling.exceptions[axis] ? 1 << axis : 0;
    nearest |= sampling.exceptions[axis] == Interpolation::Nearest ? 1 << axis : 0;
  }
  launch.Define("EXCEPTED_AXES", exceptions);
  launch.Define("NEAREST_AXES", nearest);
  launch.Define("HAS_CLASSES", gather.classes > 0);
  launch.Define("IS_AFFINE", gather.IsAffine());
  launch.Define("IS_ALIGNED", isAligned);
  launch.Define("FIELD", fieldCount == 0 ? "double" : Traits(task.inputs[1].format.type).name);
  launch.Define("ORIGINAL", Traits(padded.inputs.back().format.type).name);
  launch.Define("COMPONENTS", task.output.format.components);
  launch.Define("EXTRAPOLATES", gather.extrapolates);
  launch.Define("EXTENDS", sampling.extends);
  launch.Define("ADDS_FIELD", gather.addsField);
  launch.Define("GIVES_SHIFT", gather.givesShift);
  launch.Define("INDICES_IN_FLOAT", sampling.isInFloat);
  launch.Define("MOVES_IN_FLOAT", std::any_of(gather.moves.begin(), gather.moves.end(),
                                              [](const Move& move) { return move.isInFloat; }));

  Fields fields;
  AddAll(fields, gather.toPoint, gather.toIndex)
      .Add(PixelType::Float64, {sampling.gain, sampling.lower, sampling.upper, sampling.fill,
                                1 / static_cast<double>(gather.bounds.size[0])});
  const auto moves = static_cast<std::int64_t>(gather.moves.size());
  AddAll(fields, gather.lastIndex, gather.FirstClass(task.inputs[0].box), gather.FirstClass(task.bounds),
         padded.inputs[1].box, task.box.start, Extent{gather.bounds.start[0], gather.bounds.size[0], moves});
  launch.arguments.push_back(fields.Add(PixelType::Int32, {static_cast<double>(gather.classes)}).AsValue());
  launch.arguments.push_back(TableOfMoves(gather, task));
  AddKernel(launch, sampling);
  return launch;
}

} // namespace voxa::detail::opencl
