#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Core/DeviceErrors.h"
#include "Engines/labels/Components.h"

namespace voxa::detail::opencl {
namespace {

// As in components.cl.
enum Stage : std::uint8_t { kPack, kSeed, kJoin, kFlatten, kInherit, kPaint, kScan };
constexpr std::int64_t kScanned = 32;
constexpr std::int64_t kPixelsOfWord = 32;

} // namespace

Launch MakeLaunch(const ConnectedParts& parts, const Task& task, const Limits& limits) {
  const Box& box = task.box;
  const std::int64_t across = DivideUp(box.size[0], kPixelsOfWord);
  const std::int64_t words = across * box.size[1] * box.size[2];
  if (words * kPixelsOfWord >= ConnectedParts::kMostPixels) {
    throw DeviceError("the image has more pixels than the kernel can number");
  }
  const TileShape tile = ChooseTile(kWordTiles, limits);
  const auto groupsFor = [&](std::int64_t items) {
    return static_cast<std::size_t>(DivideUp(items, tile.threads));
  };
  Launch launch = StartLaunch("components", task, PixelType::Int32, limits, tile.threads);
  launch.Define("ROWS", tile.rows);
  launch.Define("LANES", LanesOf(task.inputs));
  launch.Define("IS_PER_LABEL", parts.isPerLabel);
  launch.Define("IS_MARKED", parts.isMarked);

  std::vector<double> seeds;
  for (const Extent& seed : parts.seeds) {
    if (box.Contains({seed, {1, 1, 1}})) {
      const std::int64_t rowsBefore = box.Offset(seed) / box.size[0];
      seeds.push_back(static_cast<double>(rowsBefore * across * kPixelsOfWord + seed[0] - box.start[0]));
    }
  }
  launch.groups = groupsFor(words);
  if (!seeds.empty()) {
    launch.laterStages.push_back({kSeed, groupsFor(static_cast<std::int64_t>(seeds.size()))});
  }
  launch.laterStages.insert(launch.laterStages.end(), {{kJoin, launch.groups}, {kFlatten, launch.groups}});
  std::int64_t sums = words;
  for (std::int32_t stage = kScan, count = static_cast<std::int32_t>(words);
       !parts.isMarked && (stage == kScan || count > 1); ++stage) {
    sums += count = static_cast<std::int32_t>(DivideUp(count, kScanned));
    launch.laterStages.push_back({stage, groupsFor(count)});
  }
  launch.laterStages.insert(
      launch.laterStages.end(),
      {{kInherit, launch.groups}, {kPaint, groupsFor(DivideUp(words, tile.rows) * kPixelsOfWord)}});

  const std::int64_t runs = parts.isPerLabel || !parts.links[0] ? kPixelsOfWord : kPixelsOfWord / 2;
  const auto flags = [](const std::array<bool, 3>& values) {
    return std::vector<double>(values.begin(), values.end());
  };

  launch.arguments.push_back({Argument::Kind::Scratch,
                              {},
                              nullptr,
                              static_cast<std::uint64_t>((3 + runs) * words + sums) * sizeof(std::uint32_t)});
  launch.arguments.push_back(Fields()
                                 .Add(PixelType::Int32, flags(parts.links))
                                 .Add(PixelType::Int32, flags(parts.marksEnds))
                                 .Add(PixelType::Int32, {parts.isFull ? 1.0 : 0.0, static_cast<double>(runs),
                                                         static_cast<double>(seeds.size())})
                                 .AsValue());
  launch.arguments.push_back(Fields().Add(PixelType::UInt32, seeds).AsTable());
  if (!parts.isMarked) {
    launch.arguments.push_back(Argument::Pixels(task.counts));
  }
  launch.arguments.push_back(Argument::Value(std::int32_t{kPack}));
  return launch;
}

} // namespace voxa::detail::opencl
