#pragma once

#include "Engines/expression/Expression.h"
#include "voxa/detail/Operation.h"
#include "voxa/detail/filters/Arithmetic.h"

/// What pointwise filters, and the pointwise parts of others, are written with.
namespace voxa::detail {

/// Whether each value of `narrow` is one of `wide`.
bool Holds(PixelType wide, PixelType narrow);

/// A type that holds every value of both, and is not double unless it must be.
PixelType CommonType(PixelType a, PixelType b);

/// Float, or double if float cannot hold the type.
constexpr PixelType RealType(PixelType type) {
  return FitsFloat(type) ? PixelType::Float32 : PixelType::Float64;
}

/// Starts a formula, whose first term is its first input's pixel.
Formula FormulaIn(PixelType arithmetic);

inline constexpr Formula::Term kPixel = 0;

/// Adds a node that reads the graph's last result, component by component, and its counts if it has any.
void AddExpression(Graph& graph, Expression expression, PixelType output);

Operation Applying(Expression expression, const ImageFacts& images);

/// Starts a graph with an input for each of these.
Graph GraphOf(const std::vector<Array>& images);

/// Its result is a copy of its input.
Graph Copying(PixelFormat format);

/// A formula over both operands of a filter, and the operation that will have it.
struct OperandFormula {
  OperandFormula(const ImageFacts& images, const Operand& operand, PixelType arithmetic)
      : operation(images.input), formula(FormulaIn(arithmetic)) {
    if (operand.image) {
      operation.AddSecondImage(*operand.image);
    }
    (operand.comesFirst ? a : b) = operand.image ? formula.Pixel(1) : formula.Constant(operand.constant);
  }

  Operation Giving(Formula::Term result, PixelType output) {
    operation.Add(Expression{std::move(formula), result}, operation.inputs, {output});
    return std::move(operation);
  }

  Operation operation;
  Formula formula;
  Formula::Term a = kPixel;
  Formula::Term b = kPixel;
};

} // namespace voxa::detail
