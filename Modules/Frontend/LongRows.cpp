#include "Frontend/LongRows.h"

#include <algorithm>

#include "Engines/grid/Transposition.h"
#include "Runtime/SizedGraph.h"

namespace voxa::detail {
namespace {

constexpr std::int64_t kShortestLongRow = 96;

std::optional<Transposition> ChooseTransposition(const Grid& grid, const Graph& graph) {
  // The two transpositions take as long as a light filter on rows of about 12 pixels does.
  const auto isHeavy = [](const Node& node) { return node.engine.Facts().steps > 24; };
  const std::int64_t longestShortRow = std::any_of(graph.nodes.begin(), graph.nodes.end(), isHeavy) ? 24 : 12;
  if (grid.size[0] > longestShortRow || std::max(grid.size[1], grid.size[2]) < kShortestLongRow) {
    return std::nullopt;
  }
  return grid.dimension == 2                ? Transposition{{1, 0, 2}}
         : grid.size[1] >= kShortestLongRow ? Transposition{{1, 2, 0}}
                                            : Transposition{{2, 1, 0}};
}

/// Whether it is a graph from one scalar image to another on the same grid.
bool IsPlain(const Operation& operation) {
  return !operation.loop && !operation.survey && !operation.procedure && !operation.grid &&
         operation.inputs.size() == 1 && operation.outputs.size() == 1 &&
         operation.Format(0).components == 1 && operation.OutputFormat().components == 1;
}

/// Whether each value either is for one axis of a list, or has nothing to do with the axes.
bool HasNoDirection(const Parameter& parameter) {
  return parameter.count <= Parameter::Count::PerAxis && parameter.kind < Parameter::Kind::Text &&
         parameter.name != "axis";
}

Extent ReachOf(const Graph& graph) {
  return SizedGraph(graph, Lowering::None, {}).TotalReach();
}

} // namespace

bool IgnoresAxisOrder(const Graph& graph) {
  return std::all_of(graph.nodes.begin(), graph.nodes.end(),
                     [](const Node& node) { return node.engine.Facts().ignoresAxisOrder; });
}

Operation WithLongRows(Operation operation, const Step& step, const ImageFacts& images,
                       const Arguments& arguments, const StepContext& context) {
  const std::optional<Transposition> transposition = ChooseTransposition(images, operation);
  if (!transposition || !IsPlain(operation) || step.Joins(arguments) || ReachOf(operation) == Extent{} ||
      !std::all_of(step.parameters.begin(), step.parameters.end(), HasNoDirection) ||
      (images.repeatsQuirks && !IgnoresAxisOrder(operation))) {
    return operation;
  }
  ImageFacts turned = images;
  turned.start = transposition->Reordered(images.start);
  turned.size = transposition->Reordered(images.size);
  turned.spacing = transposition->Reordered(images.spacing);
  turned.origin = transposition->Reordered(images.origin);
  Arguments turnedArguments = arguments;
  for (const Parameter& parameter : step.parameters) {
    if (arguments.HasNumber(parameter.name) && arguments.List(parameter.name).size() > 1) {
      turnedArguments.Set(parameter, transposition->Reordered(arguments.List(parameter.name)));
    }
  }
  StepContext unused{context.contents, context.stored};
  const Operation inner = step.describe(turned, turnedArguments, unused);

  // A step that works slice by slice shows itself here.
  const auto extends = [](Extent reach) {
    std::replace_if(
        reach.begin(), reach.end(), [](std::int64_t pixels) { return pixels > 0; }, 1);
    return reach;
  };
  if (!IsPlain(inner) || extends(ReachOf(inner)) != extends(transposition->Reordered(ReachOf(operation)))) {
    return operation;
  }
  Operation whole(images.input);
  whole.Append(inner, {whole.Add(*transposition, {0}, {images.input})});
  whole.Add(transposition->Inverse(), {whole.Last()}, inner.OutputFormat());
  return whole;
}

} // namespace voxa::detail
