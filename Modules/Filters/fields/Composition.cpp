// The filters that read one field where another points.

#include <algorithm>
#include <cmath>

#include "Engines/demons/Demons.h"
#include "Engines/fields/FieldUpdates.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/Workspace.h"
#include "voxa/detail/filters/Fields.h"
#include "voxa/detail/filters/Resampling.h"

namespace voxa::detail {
namespace {

constexpr unsigned kMostSquarings = 30;

PixelFormat RequireField(const ImageFacts& images) {
  if (images.input != images.output || Traits(images.input).isInteger) {
    throw NotAccelerated("its fields do not all have one real type");
  }
  return {images.input, images.dimension};
}

Operation Composing(const ImageFacts& outer, const SecondImage& inner, bool extends, bool isInFloat) {
  ResampleParameters parameters{inner.grid, {}};
  parameters.mapping.Add(Move::Kind::AlignedField, inner);
  if (isInFloat) {
    parameters.mapping.AddRounding();
  }
  parameters.components = outer.dimension;
  parameters.isInFloat = isInFloat;
  parameters.extends = extends;
  parameters.addsField = true;
  return Warp(outer, parameters);
}

/// A field of this grid and format, without pixels.
SecondImage StandIn(const Grid& grid, PixelFormat format) {
  return {grid, {{format, grid.Bounds()}}};
}

/// Adds the length of each vector, whose components are first multiplied by these.
Value AddLengths(Graph& graph, Value field, const Triple& scales) {
  const PixelFormat format = graph.Format(field);
  Formula formula(format.type);
  Formula::Term sum = formula.Constant(0);
  for (int axis = 0; axis < format.components; ++axis) {
    const Formula::Term component = formula.Pixel(0, axis);
    const Formula::Term part = formula.Multiply(component, formula.Constant(scales[axis]));
    sum = formula.Add(sum, formula.Multiply(part, part));
  }
  const Formula::Term length = formula.Apply(Formula::Kind::Sqrt, sum);
  return graph.Add(Expression{formula, length}, {field}, {format.type});
}

Moments MeasureLengths(Workspace& workspace, const Array& field, const Triple& scales) {
  Graph graph(field.host.format);
  AddLengths(graph, 0, scales);
  return workspace.Survey({workspace.Run(graph, {field}).image})({{field.host.format.type}}).moments;
}

} // namespace

Operation ComposeFields(const ImageFacts& outer, const SecondImage& inner, bool extends) {
  return Composing(outer, inner, extends, RequireField(outer).type == PixelType::Float32);
}

Value AddComposition(Graph& graph, const Grid& grid, Value outer, Value inner) {
  const PixelFormat format = graph.Format(outer);
  return graph.Append(Composing({grid, format.type, format.type}, StandIn(grid, format), true, false),
                      {outer, inner});
}

Value AddExponential(Graph& graph, const Grid& grid, Value field, unsigned squarings, bool isInverse) {
  if (squarings > kMostSquarings) {
    throw NotAccelerated("it squares its field more than 30 times");
  }
  Formula formula = FormulaIn(graph.Format(field).type);
  const Formula::Term scaled = formula.Multiply(
      kPixel, formula.Constant(std::ldexp(isInverse ? -1 : 1, -static_cast<int>(squarings))));
  field = graph.Add(Expression{formula, scaled}, {field}, graph.Format(field));
  for (unsigned done = 0; done < squarings; ++done) {
    field = AddComposition(graph, grid, field, field);
  }
  return field;
}

Operation ExponentialField(const ImageFacts& images, unsigned squarings, bool isAutomatic, bool isInverse) {
  const auto plan = [=, format = RequireField(images)](unsigned count) {
    Operation operation{Graph(format)};
    AddExponential(operation, images, 0, count, isInverse);
    return operation;
  };
  if (!isAutomatic) {
    return plan(squarings);
  }
  return Proceeding(
      plan(1),
      {4, [=](Workspace& workspace) {
         const double finest =
             *std::min_element(images.spacing.begin(), images.spacing.begin() + images.dimension);
         const double longest = MeasureLengths(workspace, workspace.Kept(0), {1, 1, 1}).greatest / finest;
         const double wanted = longest >= 0.25 ? std::floor(3 + std::log2(longest)) : 0;
         workspace.Finish(
             plan(static_cast<unsigned>(std::min<double>(wanted, std::min(squarings, kMostSquarings)))),
             workspace.Inputs());
       }});
}

Operation InvertField(const ImageFacts& images, const InversionParameters& parameters,
                      const std::optional<Array>& initial) {
  const PixelFormat format = RequireField(images);
  InverseStep first{{}, 0.75, 0, {}};
  for (int axis = 0; axis < images.dimension; ++axis) {
    first.perSpacing[axis] = 1 / images.NonZeroSpacing(axis);
  }
  if (parameters.enforcesBoundary) {
    const auto& [start, size] =
        images.Bounds(); // Stock takes the start off the size, where it should add it.
    first.walls = {{start, {size[0] - start[0] - 1, size[1] - start[1] - 1, size[2] - start[2] - 1}}};
  }
  const Graph composition = Composing(images, StandIn(images, format), !images.repeatsQuirks,
                                      images.repeatsQuirks && format.type == PixelType::Float32);
  const auto run = [=](Workspace& workspace) {
    const Array field = workspace.Kept(0);
    Graph zeros(format);
    zeros.Add(FieldBlur{}, {0}, format);
    Array estimate = workspace.Inputs().size() > 1 ? workspace.Kept(1) : workspace.Run(zeros, {field}).image;
    InverseStep step = first;
    for (std::uint64_t iteration = 0; iteration < parameters.iterations; ++iteration, step.rate = 0.5) {
      const Array errors = workspace.Run(composition, {field, estimate}).image;
      const Moments lengths = MeasureLengths(workspace, errors, step.perSpacing);
      const double mean = lengths.nanCount > 0 && images.repeatsQuirks ? NAN : lengths.Mean();
      if (parameters.publish) {
        parameters.publish(std::max(lengths.greatest, 0.0), mean);
      }
      step.longest = images.repeatsQuirks ? step.rate * lengths.greatest : HUGE_VAL;
      Graph update(format);
      update.Add(step, {0, update.AddInput(format)}, format);
      estimate = workspace.Run(update, {estimate, errors}).image;
      if (!(lengths.greatest > parameters.maxError && mean > parameters.meanError)) {
        break;
      }
    }
    workspace.Finish(Copying(format), {estimate});
  };
  Operation guess{Graph(format)};
  if (initial) {
    guess.AddSecondImage(*initial);
  }
  guess.Append(composition, {0, 0});
  return Proceeding(std::move(guess),
                    {2 * static_cast<double>(std::min<std::uint64_t>(parameters.iterations, 10)), run});
}

} // namespace voxa::detail
