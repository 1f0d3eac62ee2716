#include <algorithm>
#include <map>

#include "Engines/grid/Lattice.h"
#include "Engines/labels/LabelTables.h"
#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/labels/Parts.h"
#include "Filters/labels/WholeLabels.h"
#include "voxa/detail/filters/LabelMeasures.h"
#include "voxa/detail/filters/Labels.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

bool IsFull(const Arguments& arguments) {
  return arguments.Number("connectivity") == 1;
}

ConnectedParts PartsOf(const Arguments& arguments) {
  return {IsFull(arguments), {true, true, true}, arguments.Flag("per-label")};
}

/// Of the parts that a graph from Numbering has found.
std::vector<LabelCount> SizesOf(Workspace& workspace, const Workspace::Result& numbered) {
  std::vector<LabelCount> sizes(numbered.counts[0]);
  if (!sizes.empty()) {
    const KeyRanges numbers{PixelType::UInt32, {1}, 0, static_cast<std::int64_t>(sizes.size())};
    const std::vector<std::uint64_t> counts =
        workspace.Survey({numbered.image})({{PixelType::UInt32}, numbers}).counts;
    for (std::size_t place = 0; place < sizes.size(); ++place) {
      sizes[place] = {static_cast<double>(place + 1), counts[place]};
    }
  }
  return sizes;
}

Operation DescribeComponents(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  context.givesLabels = true;
  const auto output =
      static_cast<PixelType>(arguments.NumberOr(kOutputType, static_cast<double>(PixelType::UInt32)));
  const ConnectedParts parts = PartsOf(arguments);
  const double leastSize = arguments.Number("min-size");
  const auto run = [=](Workspace& workspace) {
    if (leastSize <= 1) {
      return RequireRoomFor(workspace.Finish(Numbering(images.input, parts, output), workspace.Inputs())[0],
                            output);
    }
    const Workspace::Result numbered =
        workspace.Run(Numbering(images.input, parts, PixelType::UInt32), workspace.Inputs());
    Lookup lookup;
    std::uint64_t kept = 0;
    for (const auto& [label, count] : SizesOf(workspace, numbered)) {
      lookup.labels.push_back(label);
      lookup.values.push_back(static_cast<double>(count) >= leastSize ? static_cast<double>(++kept) : 0);
    }
    RequireRoomFor(kept, output);
    workspace.Finish(SingleNode({images, PixelType::UInt32, output}, std::move(lookup)), {numbered.image});
  };
  return Proceeding(Operation(Numbering(images.input, parts, output)), {leastSize > 1 ? 2.0 : 1.0, run});
}

/// 1 for the components that are not among the `most` largest of their class. The earlier one wins a tie.
Lookup Losers(const std::vector<LabelCount>& sizes, const std::vector<double>& classes, double most) {
  std::map<double, std::vector<std::size_t>> members;
  Lookup lookup{std::vector<double>(sizes.size()), std::vector<double>(sizes.size())};
  for (std::size_t place = 0; place < sizes.size(); ++place) {
    members[classes[place]].push_back(place);
    lookup.labels[place] = sizes[place].label;
  }
  for (auto& [label, places] : members) {
    const auto firstLoser =
        places.begin() + static_cast<std::ptrdiff_t>(std::min(most, static_cast<double>(places.size())));
    std::nth_element(places.begin(), firstLoser, places.end(), [&](std::size_t a, std::size_t b) {
      return sizes[a].count != sizes[b].count ? sizes[a].count > sizes[b].count : a < b;
    });
    std::for_each(firstLoser, places.end(), [&](std::size_t place) { lookup.values[place] = 1; });
  }
  return lookup;
}

Operation DescribeKeepLargest(const ImageFacts& images, const Arguments& arguments,
                              StepContext& /*context*/) {
  const ConnectedParts parts = PartsOf(arguments);
  const auto run = [=, most = arguments.Number("count")](Workspace& workspace) {
    const Array image = workspace.Kept(0);
    const Workspace::Result numbered =
        workspace.Run(Numbering(images.input, parts, PixelType::UInt32), {image});
    const Array& numbers = numbered.image;
    std::vector<LabelCount> sizes;
    std::vector<double> classes;
    if (parts.isPerLabel) {
      for (const LabelRecord& record : MeasureLabels(workspace, numbers, image, image.host.box, true)) {
        sizes.push_back({record.label, record.count});
        classes.push_back(record.values.least);
      }
    } else {
      sizes = SizesOf(workspace, numbered);
      classes.resize(sizes.size());
    }
    Graph graph(PixelFormat{images.input});
    AddWhere(
        graph,
        graph.Add(Losers(sizes, classes, most), {graph.AddInput({PixelType::UInt32})}, {PixelType::UInt8}), 0,
        0);
    workspace.Finish(graph, {image, numbers});
  };
  return Proceeding(Operation(Numbering(images.input, parts, images.input)), {2, run});
}

/// The axes that a hole must be closed along.
std::array<bool, 3> AxesOfHoles(const ImageFacts& images, const Arguments& arguments) {
  std::array<bool, 3> axes = images.repeatsQuirks ? AxesOf(images.dimension) : LongAxesOf(images);
  if (arguments.Has("axis")) {
    if (arguments.Number("axis") >= images.dimension) {
      throw ArgumentError("axis is " + FormatNumber(arguments.Number("axis")) + ", but the image has " +
                          std::to_string(images.dimension) + " axes");
    }
    axes.at(static_cast<std::size_t>(arguments.Number("axis"))) = false;
  }
  // A lone pixel, or slices of one, would otherwise be a hole.
  return axes == std::array<bool, 3>{} ? AxesOf(3) : axes;
}

/// Each label is worked on within its own box. The smaller come first, so that a hole within two labels goes
/// to the inner one.
void FillEachLabel(Workspace& workspace, const ImageFacts& images, bool isFull,
                   const std::array<bool, 3>& axes) {
  Array filled = workspace.Kept(0);
  const Array labels = AsWholeLabels(workspace, filled, "the image");
  std::vector<LabelRecord> records = MeasureLabels(workspace, labels, std::nullopt, labels.host.box, true);
  std::stable_sort(records.begin(), records.end(), [](const LabelRecord& a, const LabelRecord& b) {
    return a.box.Pixels() < b.box.Pixels();
  });
  for (const LabelRecord& record : records) {
    const Extent& size = record.box.size;
    if (static_cast<std::int64_t>(record.count) == record.box.Pixels() ||
        !std::equal(size.begin(), size.end(), axes.begin(),
                    [](std::int64_t length, bool closes) { return length > 2 || !closes; })) {
      continue;
    }
    Graph search(labels.host.format);
    const Value part = search.Add(Rearrangement{record.box}, {0}, labels.host.format);
    const Value enclosed = AddHoles(search, part, record.label, false, isFull, axes);
    Formula formula = FormulaIn(CommonType(labels.host.format.type, PixelType::UInt8));
    const Formula::Term isTaken = formula.IsOutside(formula.Pixel(1), 0, 0);
    const Formula::Term isHole = formula.IsGreater(kPixel, isTaken);
    search.Add(Expression{formula, isHole, {isHole}}, {enclosed, part}, {PixelType::UInt8});
    search.AddCounts(1);
    if (const auto [holes, counts] = workspace.Run(search, {labels}); counts[0] != 0) {
      Graph fill(filled.host.format);
      const Value spread =
          fill.Add(Rearrangement{images.Bounds()}, {fill.AddInput({PixelType::UInt8})}, {PixelType::UInt8});
      Formula choice = FormulaIn(CommonType(images.input, PixelType::UInt8));
      const Formula::Term isHere = choice.Pixel(1);
      const Formula::Term offered = choice.Select(isHere, choice.Constant(record.label), kPixel);
      const Formula::Term result = choice.Select(kPixel, kPixel, offered);
      fill.Add(Expression{choice, result}, {0, spread}, filled.host.format);
      filled = workspace.Run(fill, {filled, holes}).image;
    }
  }
  workspace.Finish(Cast(images), {filled});
}

Operation DescribeFillHoles(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const bool isFull = IsFull(arguments);
  const std::array<bool, 3> axes = AxesOfHoles(images, arguments);
  const auto filling = [=](double wall, bool isInverse, double value) {
    Operation operation(images.input);
    AddWhere(operation, AddHoles(operation, 0, wall, isInverse, isFull, axes), value, 0);
    return operation;
  };
  if (arguments.Flag("per-label")) {
    if (arguments.Has("foreground")) {
      throw ArgumentError("give foreground or per-label, but not both");
    }
    return Proceeding(filling(0, true, 1),
                      {3, [=](Workspace& workspace) { FillEachLabel(workspace, images, isFull, axes); }});
  }
  if (arguments.Has("foreground") || images.repeatsQuirks) {
    const double foreground =
        arguments.Has("foreground") ? StorableValue("foreground", images, arguments, context) : 1;
    return filling(foreground, false, foreground);
  }
  return Proceeding(filling(0, true, 1),
                    {1, [=](Workspace& workspace) {
                       const Array image = workspace.Kept(0);
                       const Moments range = workspace.Survey({image})({{images.input}, {}, false}).moments;
                       workspace.Finish(filling(0, true, range.greatest != 0 ? range.greatest : range.least),
                                        {image});
                     }});
}

Operation DescribeContour(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  return LabelContour(images, IsFull(arguments), StorableValue("background", images, arguments, context));
}

Operation DescribeReconstruct(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Array mask = UsePaired("mask", arguments.Paired("mask"), images, context);
  const PixelType common = CommonType(images.input, mask.host.format.type);
  context.keepsType = common == images.input;
  return Reconstruct({images, images.input, common}, mask, arguments.Number("by") == 0, IsFull(arguments));
}

Operation DescribeRegionGrow(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  const std::vector<double>& numbers = arguments.List("seeds");
  if (numbers.size() % images.dimension != 0) {
    throw ArgumentError("seeds has " + std::to_string(numbers.size()) + " numbers, but each seed needs " +
                        std::to_string(images.dimension));
  }
  std::vector<Extent> seeds(numbers.size() / images.dimension);
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    const std::size_t axis = place % images.dimension;
    seeds[place / images.dimension][axis] = std::llround(numbers[place]);
    if (numbers[place] >= static_cast<double>(images.size[axis])) {
      throw ArgumentError("a seed has the index " + FormatNumber(numbers[place]) + " along axis " +
                          std::to_string(axis) + ", where the image has " +
                          std::to_string(images.size[axis]) + " pixels");
    }
  }
  const auto bounds = BoundsWithin(images.input, Traits(images.input).isInteger, arguments);
  return bounds ? GrowRegion(images, seeds, bounds->first, bounds->second, IsFull(arguments), 1)
                : GrowRegion(images, {}, 0, 0, false, 1);
}

} // namespace

std::vector<Step> LabelSteps() {
  const Declared connectivity =
      Choice("connectivity", "Whether neighbours share a face, or any corner", {"faces", "full"});
  std::vector<Parameter> growing = Bounds();
  growing.insert(growing.begin(),
                 Integer("seeds", "The indices of the pixels that it starts from, one after another")
                     .Points()
                     .From(0, 1e15));
  growing.push_back(connectivity);
  std::vector<Step> steps = {
      WithOutput("uint32",
                 {"components",
                  "ConnectedComponent",
                  "Numbers the connected parts of the pixels that are not 0, by their first pixels",
                  Yields::Varies,
                  {connectivity,
                   Integer("min-size", "Smaller parts are dropped").In(kPixels).From(0, 1e15).Default(0),
                   Flag("per-label", "Join only pixels of one value")},
                  DescribeComponents}),
      {"keep-largest",
       "",
       "Keeps the largest connected parts, with their values",
       Yields::Same,
       {Integer("count", "How many").From(1, 1e15).Default(1), connectivity,
        Flag("per-label", "Keep so many of each label")},
       DescribeKeepLargest},
      {"fill-holes",
       "BinaryFillhole",
       "Fills the background that is not connected with the image's border",
       Yields::Same,
       {connectivity, Flag("per-label", "Fill each label's own holes with that label"),
        Integer("axis", "Fill each slice across this axis by itself; 0 is x").From(0, 2).Otherwise("none"),
        Real("foreground", "The one label to work on, which then replaces others in its holes")
            .In(kValues)
            .Otherwise("every pixel that is not 0, or 1 with --itk-exact")},
       DescribeFillHoles},
      {"contour",
       "LabelContour",
       "Keeps the pixels of each label that have a neighbour of another value",
       Yields::Same,
       {connectivity, Real("background", "What the others become").In(kValues).Default(0)},
       DescribeContour},
      WithOutput("the input's type, or one that also holds the mask",
                 {"reconstruct",
                  "ReconstructionByDilation",
                  "Spreads the image, as a marker, as far as a mask allows",
                  Yields::Varies,
                  {Paired("mask", "An upper limit for a dilation, and a lower one for an erosion"),
                   Choice("by", "Whether the greater values spread, or the lesser", {"dilation", "erosion"}),
                   connectivity},
                  DescribeReconstruct}),
      {"region-grow", "ConnectedThreshold",
       "A mask of the pixels within a range that are connected with a seed", Yields::Mask, growing,
       DescribeRegionGrow}};
  for (Step& step : steps) {
    step.takes = Takes::Stored;
  }
  return steps;
}

} // namespace voxa::detail
