#include "Frontend/LongRows.h"

#include <algorithm>

#include "Core/Scoped.h"
#include "Engines/grid/Transposition.h"
#include "Runtime/SizedGraph.h"
#include "voxa/detail/LoopState.h"

namespace voxa::detail {
namespace {

std::optional<Transposition> ChooseTransposition(const Grid& grid, const Graph& graph) {
  // The two transpositions take as long as a light filter on rows of about 12 pixels does.
  const auto isHeavy = [](const Node& node) { return node.engine.Facts().steps > 24; };
  return Transposition::ForShortRows(grid.size,
                                     std::any_of(graph.nodes.begin(), graph.nodes.end(), isHeavy) ? 24 : 12);
}

/// Whether it goes from one scalar image to another on the same grid.
bool IsPlain(const Operation& operation) {
  return !operation.procedure && !operation.grid && operation.inputs.size() == 1 &&
         (operation.loop || operation.outputs.size() == 1) && operation.Format(0).components == 1 &&
         operation.OutputFormat().components == 1;
}

/// Whether each value either is for one axis of a list, or has nothing to do with the axes.
bool HasNoDirection(const Parameter& parameter) {
  return parameter.count <= Parameter::Count::PerAxis && parameter.kind < Parameter::Kind::Text &&
         parameter.name != "axis";
}

Extent ReachOf(const Graph& graph) {
  return SizedGraph(graph, Lowering::None, {}).TotalReach();
}

Graph Between(const Transposition& transposition, const Graph& inner) {
  Graph whole(inner.Format(0));
  whole.Append(inner, {whole.Add(transposition, {0}, inner.Format(0))});
  whole.Add(transposition.Inverse(), {whole.Last()}, inner.OutputFormat());
  return whole;
}

/// The image is transposed before the first iteration, and back after the last.
Loop Between(const Transposition& transposition, const Loop& inner) {
  const auto transposed = [](LoopState& state, const Transposition& order, const Array& image) {
    Graph graph(image.host.format);
    graph.Add(order, {0}, image.host.format);
    return state.executor.Step(graph, {image})[0];
  };
  const auto begin = [=](LoopState& state) {
    const Scoped input(state.inputs[0], transposed(state, transposition, state.inputs[0]));
    const Scoped box(state.output.box, transposition.Reordered(state.output.box));
    inner.begin(state);
  };
  return {inner.count, begin, inner.advance,
          [=](LoopState& state) { state.image = transposed(state, transposition.Inverse(), state.image); }};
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
      ((images.repeatsQuirks || operation.survey) && !IgnoresAxisOrder(operation))) {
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
  if (operation.loop) {
    operation.loop = Between(*transposition, inner.loop.value());
    return operation;
  }
  Operation whole(Between(*transposition, inner));
  if (inner.survey) {
    whole.survey = inner.survey;
    whole.survey->plan = [order = *transposition, plan = inner.survey->plan](const Findings& findings) {
      return Between(order, plan(findings));
    };
  }
  return whole;
}

} // namespace voxa::detail
