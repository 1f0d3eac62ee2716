#include "voxa/detail/filters/Demons.h"

#include <cmath>
#include <utility>

#include "Engines/demons/Demons.h"
#include "Engines/expression/Expression.h"
#include "Engines/fields/FieldUpdates.h"
#include "Filters/pointwise/Formulas.h"
#include "Filters/smoothing/Weights.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/LoopState.h"
#include "voxa/detail/filters/Fields.h"
#include "voxa/detail/filters/Resampling.h"

namespace voxa::detail {
namespace {

// The inputs of each graph.
constexpr Value kMoving = 0;
constexpr Value kFixed = 1;
constexpr Value kField = 2;

constexpr PixelFormat kSums{PixelType::Float64, 3};

PixelFormat FieldFormat(const DemonsParameters& parameters) {
  return {parameters.moving.output, parameters.moving.dimension};
}

Graph StartGraph(const DemonsParameters& parameters) {
  Graph graph(PixelFormat{parameters.moving.input});
  graph.AddInput({parameters.fixedType});
  graph.AddInput(FieldFormat(parameters));
  return graph;
}

/// Adds the nodes that smooth a field, or else copy it.
Value AddSmoothing(Graph& graph, const DemonsParameters& parameters, const std::optional<Triple>& sigma,
                   Value field) {
  for (int axis = 0; axis < (sigma ? parameters.moving.dimension : 1); ++axis) {
    FieldBlur blur{axis, {1}};
    if (sigma) {
      const double variance = (*sigma)[axis] * (*sigma)[axis];
      blur.weights = parameters.moving.repeatsQuirks ? StockGaussianWeights(variance, parameters.maximumError,
                                                                            parameters.maximumKernelWidth)
                                                     : GaussianWeights(variance, parameters.maximumError);
    }
    field = graph.Add(blur, {field}, FieldFormat(parameters));
  }
  return field;
}

/// On one grid a position is a pixel plus a small shift, which float holds well. Between two, and in the
/// moving gradient, points fall right on the image's edge, and only double puts them on stock's side of it.
bool AllowsFloat(const DemonsParameters& parameters) {
  const IndexToPoint fixed = ToPoint(parameters.fixed);
  const IndexToPoint moving = ToPoint(parameters.moving);
  return fixed.steps == moving.steps && fixed.origin == moving.origin && !parameters.usesMovingGradient &&
         FitsFloat(parameters.fixedType) && FitsFloat(parameters.moving.input) &&
         parameters.moving.output == PixelType::Float32;
}

DemonsForce Force(const DemonsParameters& parameters, DemonsForce::Kind kind) {
  const Grid& fixed = parameters.fixed;
  DemonsForce force{kind,
                    fixed.dimension,
                    ToPoint(fixed),
                    ToIndex(parameters.moving),
                    parameters.usesMovingGradient,
                    parameters.usesMovingGradient ? parameters.moving.spacing : fixed.spacing,
                    fixed.direction,
                    0,
                    parameters.intensityDifferenceThreshold,
                    parameters.box.size[0]};
  for (int axis = 0; axis < fixed.dimension; ++axis) {
    force.normalizer += fixed.spacing[axis] * fixed.spacing[axis] / fixed.dimension;
  }
  force.confinesNaN = !parameters.moving.repeatsQuirks;
  if (kind != DemonsForce::Kind::RowSums && AllowsFloat(parameters)) {
    force.arithmetic = PixelType::Float32;
  }
  return force;
}

/// From the three sums over each row, which are the last result, to those over the field.
Value AddTotals(Graph& graph, const DemonsParameters& parameters) {
  for (const int axis : {1, 2}) {
    graph.Add(SumOfRows(kSums, 1, parameters.box.size[axis]), {graph.Last()}, kSums);
  }
  return graph.Last();
}

/// The moving image where the field points, in its own type, whose greatest value marks the outside.
Value AddWarped(Graph& graph, const DemonsParameters& parameters) {
  const PixelType type = parameters.moving.input;
  ResampleParameters warp{parameters.fixed, {}, Interpolation::Linear, Traits(type).highest};
  warp.mapping.Add(Move::Kind::AlignedField, {parameters.fixed, {{FieldFormat(parameters), parameters.box}}});
  return graph.Append(Warp({parameters.moving, type, type}, warp), {kMoving, kField});
}

SymmetricForce ForceOf(const DemonsParameters& parameters, const SymmetricDemons& symmetric) {
  const Grid& fixed = parameters.fixed;
  SymmetricForce force;
  double squares = 0;
  for (int axis = 0; axis < fixed.dimension; ++axis) {
    force.perSpacing[axis] = 1 / fixed.spacing[axis];
    squares += fixed.spacing[axis] * fixed.spacing[axis];
  }
  force.direction = fixed.direction;
  force.ofFixed = symmetric.gradient == SymmetricDemons::Gradient::Symmetric ? 1
                  : symmetric.gradient == SymmetricDemons::Gradient::Fixed   ? 2
                                                                             : 0;
  force.ofWarped = 2 - force.ofFixed;
  force.perNormalizer = symmetric.longestStep > 0
                            ? fixed.dimension / (squares * symmetric.longestStep * symmetric.longestStep)
                            : 0;
  force.leastDifference = parameters.intensityDifferenceThreshold;
  force.outside = Traits(parameters.moving.input).highest;
  return force;
}

/// The sums of MeasureDemons.
Value AddSymmetricSums(Graph& graph, const DemonsParameters& parameters, Value warped, Value force) {
  Formula formula(PixelType::Float64);
  const Formula::Term zero = formula.Constant(0);
  const Formula::Term moving = formula.Pixel(0);
  const double outside = Traits(parameters.moving.input).highest;
  const Formula::Term isInside = formula.IsOutside(moving, outside, outside);
  const Formula::Term difference =
      formula.Select(isInside, formula.Apply(Formula::Kind::Subtract, formula.Pixel(1), moving), zero);
  const Formula::Term square = formula.Multiply(difference, difference);
  Formula::Term change = zero;
  for (int axis = 0; axis < parameters.fixed.dimension; ++axis) {
    const Formula::Term part = formula.Pixel(2, axis);
    change = formula.Add(change, formula.Multiply(part, part));
  }
  graph.Add(Reduce{formula, {square, isInside, change}, 1, parameters.box.size[0]}, {warped, kFixed, force},
            kSums);
  return AddTotals(graph, parameters);
}

/// Its outputs are the next field and the sums. Unlike plain Demons, it smooths the field last.
Graph SymmetricIteration(const DemonsParameters& parameters, const SymmetricDemons& symmetric) {
  using Update = SymmetricDemons::Update;
  const PixelFormat format = FieldFormat(parameters);
  Graph graph = StartGraph(parameters);
  const Value warped = AddWarped(graph, parameters);
  Value update = graph.Add(ForceOf(parameters, symmetric), {warped, kFixed}, format);
  if (!parameters.moving.repeatsQuirks) {
    Formula formula = FormulaIn(format.type);
    const Formula::Term isFinite = formula.IsFinite(kPixel);
    const Formula::Term confined = formula.Select(isFinite, kPixel, formula.Constant(0));
    update = graph.Add(Expression{formula, confined}, {update}, format);
  }
  const Value sums = AddSymmetricSums(graph, parameters, warped, update);
  update = parameters.updateSigma ? AddSmoothing(graph, parameters, parameters.updateSigma, update) : update;
  if (symmetric.update == Update::Exponential) {
    if (symmetric.longestStep <= 0) {
      throw NotAccelerated("its step has no limit, so that each exponential has its own number of squarings");
    }
    update = AddExponential(
        graph, parameters.fixed, update,
        static_cast<unsigned>(std::clamp(std::ceil(2 + std::log2(symmetric.longestStep)), 0.0, 99.0)));
  }
  const Value next = symmetric.update == Update::Added
                         ? graph.Add(FieldBlur{0, {1}}, {update, kField}, format)
                         : AddComposition(graph, parameters.fixed, kField, update);
  if (parameters.fieldSigma) {
    AddSmoothing(graph, parameters, parameters.fieldSigma, next);
  }
  graph.outputs.push_back(sums);
  return graph;
}

/// For plain Demons, its outputs are the next field and the smoothed one that the force was found on.
Graph Iteration(const DemonsParameters& parameters) {
  if (parameters.symmetric) {
    return SymmetricIteration(parameters, *parameters.symmetric);
  }
  Graph graph = StartGraph(parameters);
  const Value smoothed = AddSmoothing(graph, parameters, parameters.fieldSigma, kField);
  const auto kind = parameters.updateSigma ? DemonsForce::Kind::Force : DemonsForce::Kind::FieldAndForce;
  graph.Add(Force(parameters, kind), {smoothed, kMoving, kFixed}, FieldFormat(parameters));
  if (parameters.updateSigma) {
    AddSmoothing(graph, parameters, parameters.updateSigma, graph.Last());
    graph.nodes.back().inputs.push_back(smoothed);
  }
  graph.outputs.push_back(smoothed);
  return graph;
}

std::vector<Array> StepOn(LoopState& state, const Graph& graph, const Array& field) {
  state.executor.Place(state.inputs[kMoving]);
  state.executor.Place(state.inputs[kFixed]);
  return state.executor.Step(graph, {state.inputs[kMoving], state.inputs[kFixed], field});
}

Loop::Part AdvanceFieldBy(Graph graph) {
  return [iteration = std::make_shared<const Graph>(std::move(graph))](LoopState& state) {
    state.interim = {};
    const std::vector<Array> fields = StepOn(state, *iteration, state.image);
    state.image = fields[0];
    state.interim = fields[1];
  };
}

/// Copies the initial field, or else makes one of zeros.
void Begin(LoopState& state, const DemonsParameters& parameters) {
  const bool hasInitial = state.inputs.size() > kField;
  Graph graph = StartGraph(parameters);
  graph.Add(hasInitial ? FieldBlur{0, {1}} : FieldBlur{}, {hasInitial ? kField : kFixed},
            FieldFormat(parameters));
  state.executor.Place(state.inputs[kFixed]);
  state.image = state.executor.Step(graph, {state.inputs[kMoving], state.inputs[kFixed], state.inputs.back()},
                                    parameters.box)[0];
}

} // namespace

Loop::Part DemonsIteration(const DemonsParameters& parameters) {
  return AdvanceFieldBy(Iteration(parameters));
}

std::vector<double> MeasureDemons(LoopState& state, const DemonsParameters& parameters) {
  if (parameters.symmetric) {
    return state.executor.Read(state.interim);
  }
  Graph graph = StartGraph(parameters);
  graph.Add(Force(parameters, DemonsForce::Kind::RowSums), {kField, kMoving, kFixed}, kSums);
  AddTotals(graph, parameters);
  return state.executor.Read(StepOn(state, graph, state.interim)[0]);
}

Operation Demons(const DemonsParameters& parameters, const Array& fixed, const std::optional<Array>& initial,
                 std::uint64_t iterations) {
  if (Traits(FieldFormat(parameters).type).isInteger) {
    throw NotAccelerated("its field's components are integers");
  }
  if (initial && !(initial->host.box == parameters.box)) {
    throw NotAccelerated("its initial field holds more than the output");
  }
  Operation operation(Iteration(parameters));
  operation.secondImages = {fixed};
  if (initial) {
    operation.secondImages.push_back(*initial);
  }
  operation.loop = {iterations, [parameters](LoopState& state) { Begin(state, parameters); },
                    AdvanceFieldBy(operation)};
  operation.grid = parameters.fixed;
  return operation;
}

} // namespace voxa::detail
