#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/morphology/MaskMorphology.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

/// As in mask_morphology.cl. The stages between these two are the passes.
constexpr std::int32_t kPackingStage = 0;
constexpr std::int32_t kUnpackingStage = -1;

/// For each pass, pairs of numbers: how many levels it has, and for each how many rows, and then those.
Argument TableOfPasses(const MaskMorphology& morphology, std::vector<double>& starts) {
  std::vector<std::array<std::int32_t, 2>> table;
  for (std::size_t number = 0; number < morphology.passes.size(); ++number) {
    starts[number] = static_cast<double>(table.size());
    const std::vector<MaskMorphology::Level> levels = LevelsOf(morphology.passes[number].shape);
    table.push_back({static_cast<std::int32_t>(levels.size())});
    for (const MaskMorphology::Level& level : levels) {
      table.push_back({static_cast<std::int32_t>(level.size())});
      for (const auto& [y, z] : level) {
        table.push_back({static_cast<std::int32_t>(y), static_cast<std::int32_t>(z)});
      }
    }
  }
  return {Argument::Kind::Table,
          {reinterpret_cast<const char*>(table.data()), table.size() * sizeof table[0]}};
}

} // namespace

Launch MakeLaunch(const MaskMorphology& morphology, const Task& task, const Limits& limits) {
  const PixelType type = task.output.format.type;
  const Box field = morphology.FieldOf(task);
  // A row is whole words, the last of which is empty and keeps the rows apart.
  const std::int64_t pitch = DivideUp(field.size[0], MaskMorphology::kPixelsOfWord) + 1;
  const std::int64_t rows = field.size[1] * field.size[2];
  const std::int64_t words = pitch * rows;
  if (words >= std::int64_t{1} << 28) {
    throw DeviceError("the mask has more rows than the kernel can index");
  }
  const std::int64_t lanes = std::max<std::int64_t>(LanesOf(task.inputs), 8); // Their bits are whole bytes.
  Launch launch = StartLanes("mask_morphology", task, type, limits, lanes);
  const std::size_t unpacking = launch.groups;
  launch.Define("IS_ONE_LABEL", morphology.isOneLabel);
  const auto groupsFor = [&](std::int64_t items) {
    return static_cast<std::size_t>(DivideUp(items, static_cast<std::int64_t>(launch.threads)));
  };
  launch.groups = groupsFor(MaskMorphology::kPixelsOfWord / lanes * words);
  const std::size_t passes = morphology.passes.size();
  std::int64_t inversions = morphology.InvertsBefore(0) ? 1 : 0;
  for (std::size_t stage = 1; stage <= passes; ++stage) {
    launch.laterStages.push_back({static_cast<std::int32_t>(stage), groupsFor(words - rows)});
    inversions |= morphology.InvertsBefore(stage) ? 1 << stage : 0;
  }
  launch.laterStages.push_back({kUnpackingStage, unpacking});

  std::vector<double> starts(MaskMorphology::kMostPasses);
  Argument table = TableOfPasses(morphology, starts);
  std::vector<double> numbers = starts;
  for (int axis = 0; axis < 3; ++axis) {
    numbers.push_back(static_cast<double>(field.start[axis] - task.inputs[0].box.start[axis]));
  }
  numbers.insert(numbers.end(), field.size.begin(), field.size.end());
  numbers.insert(numbers.end(), {static_cast<double>(pitch), static_cast<double>(passes),
                                 static_cast<double>(inversions), morphology.marginIsObject ? 1.0 : 0.0});
  launch.arguments.push_back({Argument::Kind::Scratch, {}, nullptr, 2 * words * sizeof(std::uint64_t)});
  launch.arguments.push_back(Fields()
                                 .Add(PixelType::Int32, numbers)
                                 .Add(type, {morphology.foreground, morphology.background})
                                 .AsValue());
  launch.arguments.push_back(std::move(table));
  launch.arguments.push_back(Argument::Value(kPackingStage));
  return launch;
}

} // namespace voxa::detail::opencl
