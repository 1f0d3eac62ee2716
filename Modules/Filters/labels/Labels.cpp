#include "voxa/detail/filters/Labels.h"

#include "Engines/labels/LabelTables.h"
#include "Filters/labels/Parts.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/LabelMeasures.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

void RequireIntegers(PixelType type) {
  if (!Traits(type).isInteger) {
    throw NotAccelerated("its labels are real numbers");
  }
}

/// Stock's numbers, from those that count from 1.
Graph Skipping(double background, PixelType output) {
  Formula formula = FormulaIn(PixelType::Float64);
  const Formula::Term isBefore =
      formula.IsLess(kPixel, formula.Constant(background < 0 ? HUGE_VAL : background + 1));
  const Formula::Term number = formula.Apply(Formula::Kind::Subtract, kPixel, isBefore);
  const Formula::Term result = formula.Select(kPixel, number, formula.Constant(background));
  Graph graph(PixelFormat{PixelType::UInt32});
  AddExpression(graph, {formula, result}, output);
  return graph;
}

} // namespace

Operation ConnectedComponents(const ImageFacts& images, bool isFull, double background,
                              const std::optional<Array>& mask,
                              const std::function<void(std::uint64_t)>& publish) {
  RequireIntegers(images.output);
  Operation numbering(images.input);
  if (mask) {
    Formula formula = FormulaIn(CommonType(images.input, mask->host.format.type));
    const Formula::Term isInside = formula.IsOutside(formula.Pixel(1), 0, 0);
    const Formula::Term isObject = formula.IsOutside(kPixel, 0, 0);
    numbering.AddSecondImage(*mask);
    const Formula::Term isBoth = formula.Apply(Formula::Kind::Minimum, isInside, isObject);
    numbering.Add(Expression{formula, isBoth}, numbering.inputs, {PixelType::UInt8});
  }
  Operation guess = numbering;
  guess.Add(ConnectedParts{isFull}, {guess.Last()}, {images.output});
  numbering.Add(ConnectedParts{isFull}, {numbering.Last()},
                {background == 0 ? images.output : PixelType::UInt32});
  numbering.AddCounts(1);
  guess.AddCounts(1);
  const auto run = [=, graph = Graph(numbering)](Workspace& workspace) {
    Workspace::Result numbered;
    if (background == 0) {
      numbered.counts = workspace.Finish(graph, workspace.Inputs());
    } else {
      numbered = workspace.Run(graph, workspace.Inputs());
      workspace.Finish(Skipping(background, images.output), {numbered.image});
    }
    RequireRoomFor(numbered.counts[0], images.output);
    publish(numbered.counts[0]);
  };
  return Proceeding(std::move(guess), {1, run});
}

Operation RelabelComponents(const ImageFacts& images, std::uint64_t leastSize, bool sortsBySize,
                            const std::function<void(const Relabelling&)>& publish) {
  RequireIntegers(images.input);
  RequireIntegers(images.output);
  const auto run = [=](Workspace& workspace) {
    const Array labels = workspace.Kept(0);
    std::vector<LabelCount> found = CountLabels(workspace.Survey({labels}), {images.input});
    found.erase(
        std::remove_if(found.begin(), found.end(), [](const LabelCount& each) { return each.label == 0; }),
        found.end());
    Lookup lookup{{}, std::vector<double>(found.size())};
    std::vector<std::size_t> kept;
    for (const auto& [label, count] : found) {
      if (count >= leastSize) {
        kept.push_back(lookup.labels.size());
      }
      lookup.labels.push_back(label);
    }
    RequireRoomFor(kept.size(), images.output);
    if (sortsBySize) {
      std::stable_sort(kept.begin(), kept.end(),
                       [&](std::size_t a, std::size_t b) { return found[a].count > found[b].count; });
    }
    Relabelling relabelling{found.size(), {}};
    for (const std::size_t place : kept) {
      relabelling.sizes.push_back(found[place].count);
      lookup.values[place] = static_cast<double>(relabelling.sizes.size());
    }
    workspace.Finish(SingleNode(images, std::move(lookup)), {labels});
    publish(relabelling);
  };
  return Proceeding(SingleNode(images, Lookup{}), {3, run});
}

Operation FillBinaryHoles(const ImageFacts& images, bool isFull, double foreground) {
  Operation operation(images.input);
  AddWhere(operation, AddHoles(operation, 0, foreground, false, isFull, AxesOf(images.dimension)), foreground,
           0);
  return operation;
}

Operation ReconstructBinary(const ImageFacts& images, const Array& mask, bool isDilation, bool isFull,
                            double foreground, double background) {
  if (foreground == background) {
    throw NotAccelerated("its foreground is its background");
  }
  Operation operation(images.input);
  const Value image = operation.AddSecondImage(mask);
  Formula formula = FormulaIn(CommonType(images.input, PixelType::UInt8));
  const auto isOpen = [&](Formula::Term pixel) {
    const Formula::Term differs = formula.IsOutside(pixel, foreground, foreground);
    return isDilation ? formula.IsOutside(differs, 1, 1) : differs;
  };
  const Formula::Term isMarked = isOpen(kPixel);
  const Formula::Term isInside = isOpen(formula.Pixel(1));
  const Formula::Term one = formula.Constant(1);
  const Formula::Term code = formula.Select(isMarked, formula.Constant(2), one);
  const Formula::Term coded = formula.Select(isInside, code, formula.Constant(0));
  const Value open = operation.Add(Expression{formula, coded}, {0, image}, {PixelType::UInt8});
  const Value reached =
      operation.Add(ConnectedParts{isFull, {true, true, true}, false, true}, {open}, {PixelType::UInt8});

  const Value left = AddWhere(operation, reached, 0, open);
  AddWhere(operation, left, isDilation ? background : foreground, image);
  return operation;
}

Operation GrowRegion(const ImageFacts& images, std::vector<Extent> seeds, double lower, double upper,
                     bool isFull, double inside) {
  Operation operation(images.input);
  AddThreshold(operation, {lower, upper, 1, 0}, PixelType::UInt8);
  operation.Add(ConnectedParts{isFull, {true, true, true}, false, true, {}, std::move(seeds)},
                {operation.Last()}, {PixelType::UInt8});
  if (inside != 1 || images.output != PixelType::UInt8) {
    AddThreshold(operation, {1, 1, inside, 0}, images.output);
  }
  return operation;
}

Operation BinaryContour(const ImageFacts& images, bool isFull, double foreground, double background) {
  RequireIntegers(images.input);
  Operation operation(images.input);
  AddConversion(operation, images.output);
  const Value converted = operation.Last();
  const Value object = operation.Append(
      BinaryThreshold({images, images.input, PixelType::UInt8}, foreground, foreground, 1, 0), {0});
  AddWhere(operation, AddNeighbourExtremum(operation, object, false, isFull, AxesOf(images.dimension)),
           background, converted);
  return operation;
}

Operation LabelContour(const ImageFacts& images, bool isFull, double background) {
  if (images.input != images.output) {
    throw NotAccelerated("its input and output pixel types differ");
  }
  Operation operation(images.input);
  const std::array<bool, 3> axes = AxesOf(images.dimension);
  const Value least = AddNeighbourExtremum(operation, 0, false, isFull, axes);
  const Value greatest = AddNeighbourExtremum(operation, 0, true, isFull, axes);
  Formula formula = FormulaIn(images.input);
  const Formula::Term lower = formula.Pixel(1);
  const Formula::Term differ = formula.IsLess(lower, formula.Pixel(2));
  const Formula::Term result = formula.Select(differ, kPixel, formula.Constant(background));
  operation.Add(Expression{formula, result}, {0, least, greatest}, {images.output});
  return operation;
}

} // namespace voxa::detail
