#include "voxa/detail/filters/Diffusion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "Engines/expression/Expression.h"
#include "Engines/flow/Flow.h"
#include "Filters/StepParts.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/LoopState.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {

namespace {

/// Adds the nodes that find the mean squared gradient of the input, and perhaps the share of it that is
/// finite.
Value AddEnergy(Graph& graph, const Grid& grid, const Flow& flow) {
  Formula formula(flow.arithmetic);
  std::vector<Formula::Term> terms = {
      formula.SquaredGradient({flow.scales[0] / 2, flow.scales[1] / 2, flow.scales[2] / 2})};
  if (flow.hasFiniteShare) {
    const Formula::Term isFinite = formula.IsFinite(terms[0]);
    terms = {formula.Select(isFinite, terms[0], formula.Constant(0)), isFinite};
  }
  const PixelFormat format{flow.arithmetic, static_cast<int>(terms.size())};
  const auto share = [&](int axis) { return 1 / static_cast<double>(grid.size[axis]); };
  graph.Add(Reduce{formula, terms, share(0), grid.size[0]}, {0}, format);
  for (const int axis : {1, 2}) {
    graph.Add(SumOfRows(format, share(axis), grid.size[axis]), {graph.Last()}, format);
  }
  return graph.Last();
}

/// From the image to the next one. The energy is a second output if it is measured, and a second input if it
/// is kept from before.
Graph Iteration(const ImageFacts& images, const DiffusionStep& step) {
  Flow flow{step.kind, images.dimension, {}, step.timeStep, step.conductance, step.energy};
  for (int axis = 0; axis < images.dimension; ++axis) {
    flow.scales[axis] = step.useSpacing ? 1 / images.NonZeroSpacing(axis) : 1;
  }
  // The curvature equations divide by the gradient's length, so where that is near 0 a last bit can turn a
  // step round. In float, curvature diffusion of the MNI template strays three times further than the
  // contract allows.
  flow.arithmetic = step.kind == FlowKind::Diffusion ? images.output : PixelType::Float64;
  if (step.kind == FlowKind::MeanCurvature) {
    flow.energy = 0;
  }

  flow.hasFiniteShare = !flow.energy && !images.repeatsQuirks && !Traits(images.input).isInteger;
  Graph graph(PixelFormat{images.output});
  if (flow.energy) {
    graph.Add(flow, {0}, {images.output});
  } else if (step.measures) {
    const Value energy = AddEnergy(graph, images, flow);
    graph.Add(flow, {0, energy}, {images.output});
    graph.outputs.push_back(energy);
  } else {
    graph.Add(flow, {0, graph.AddInput({flow.arithmetic, flow.hasFiniteShare ? 2 : 1})}, {images.output});
  }
  return graph;
}

Loop::Part AdvanceBy(Graph graph) {
  return [iteration = std::make_shared<const Graph>(std::move(graph))](LoopState& state) {
    std::vector<Array> inputs = {state.image, state.table};
    inputs.resize(iteration->inputs.size());
    std::vector<Array> outputs = state.executor.Step(*iteration, std::move(inputs));
    state.image = outputs[0];
    state.table = outputs.size() > 1 ? outputs[1] : state.table;
  };
}

} // namespace

Loop::Part DiffusionIteration(const ImageFacts& images, const DiffusionStep& step) {
  return AdvanceBy(Iteration(images, step));
}

Operation Diffusion(const ImageFacts& images, const DiffusionStep& step, std::uint64_t iterations) {
  if (Traits(images.output).isInteger) {
    throw NotAccelerated("its output pixels are integers");
  }
  const auto begin = [images, iterations](LoopState& state) {
    Array& input = state.inputs[0];
    if (input.hostIsStale) {
      state.executor.Place(input);
    }
    // With no iteration to replace it, the result would share the input's memory.
    const bool isReady =
        images.input == images.output && input.host.box == state.output.box && iterations > 0;
    state.image = isReady ? input : state.executor.Step(Cast(images), {input}, state.output.box)[0];
  };
  Operation operation(Iteration(images, step));
  operation.loop = {iterations, begin, AdvanceBy(operation)};
  return operation;
}

namespace {

/// The largest time step at which the finest ripple does not grow. An axis of one pixel has none.
double StableTimeStep(FlowKind kind, double conductance, const ImageFacts& images) {
  double axes = 0;
  double scales = 0;
  double squares = 0;
  double leastSquare = HUGE_VAL;
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (images.size[axis] > 1) {
      const double scale = 1 / std::abs(images.NonZeroSpacing(axis));
      axes += 1;
      scales += scale;
      squares += scale * scale;
      leastSquare = std::min(leastSquare, scale * scale);
    }
  }
  if (axes <= (kind == FlowKind::MeanCurvature ? 1 : 0)) {
    return HUGE_VAL;
  }
  if (kind == FlowKind::Diffusion) {
    return 1 / (2 * scales);
  }
  if (kind == FlowKind::MeanCurvature) {
    return 1 / (2 * (squares - leastSquare)); // It smooths along every axis but the gradient's.
  }
  // Unit fluxes through all faces, times the steepest upwind gradient. A low conductance weakens the fluxes,
  // by a factor that is fitted to runs on noise.
  return std::min(2.0, 1 + 1 / (conductance * std::sqrt(conductance))) / (2 * axes * std::sqrt(2 * squares));
}

/// Four digits, rounded down, so that the number may be typed back.
std::string FormatLimit(double limit) {
  const double scale = std::pow(10, 3 - std::floor(std::log10(limit)));
  return FormatNumber(std::floor(limit * scale * (1 + 1e-12)) / scale);
}

/// Without a time step it takes ITK's default, which is made smaller where fine spacing would make it
/// unstable.
template <FlowKind Kind>
Operation DescribeFlow(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const double finest =
      std::min(1.0, *std::min_element(images.spacing.begin(), images.spacing.begin() + images.dimension));
  const double usual =
      Kind == FlowKind::MeanCurvature ? 0.05F * finest * finest : std::ldexp(finest, -images.dimension - 1);
  const DiffusionStep step{
      Kind, arguments.NumberOr("time-step", usual), arguments.NumberOr("conductance", 1), true, {}};
  const double limit = StableTimeStep(Kind, step.conductance, images);
  if (step.timeStep > limit * (1 + 1e-9)) {
    const std::string cause = "time-step is " + FormatNumber(step.timeStep) +
                              ", but the result is unstable above " + FormatLimit(limit) +
                              " at this image's pixel size" +
                              (Kind == FlowKind::CurvatureDiffusion ? " and this conductance" : "");
    if (!images.repeatsQuirks) {
      throw ArgumentError(cause + "; take more iterations instead");
    }
    context.warnings.push_back(cause);
  }
  return Diffusion(images, step, std::llround(arguments.Number("iterations")));
}

} // namespace

std::vector<Step> DiffusionSteps() {
  const Declared iterations = Integer("iterations", "How many time steps to take").From(0, 1e9).Default(5);
  const Declared timeStep = Real("time-step", "One that would be unstable is refused").Above(0);
  const std::vector<Parameter> diffusion = {
      iterations,
      timeStep.Otherwise("1/16 in 3-D and 1/8 in 2-D, times the finest spacing if that is below 1"),
      Real("conductance", "Edges are gradients this many times the image's typical one").Above(0).Default(1)};
  return {
      {"gradient-diffusion", "GradientAnisotropicDiffusion", "Diffusion that stops at edges", Yields::Evolved,
       diffusion, DescribeFlow<FlowKind::Diffusion>},
      {"curvature-diffusion", "CurvatureAnisotropicDiffusion", "The same, but it does not sharpen edges",
       Yields::Evolved, diffusion, DescribeFlow<FlowKind::CurvatureDiffusion>},
      {"curvature-flow",
       "CurvatureFlow",
       "Smooths each contour along itself",
       Yields::Evolved,
       {iterations, timeStep.Otherwise("0.05, times the square of the finest spacing if that is below 1")},
       DescribeFlow<FlowKind::MeanCurvature>},
  };
}

} // namespace voxa::detail
