#include "voxa/detail/filters/Arithmetic.h"

#include <limits>

#include "Filters/Precision.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

using Kind = Formula::Kind;

/// What C++ computes in, given operands of these types.
PixelType Promoted(PixelType a, PixelType b) {
  for (const PixelType type : {PixelType::Float64, PixelType::Float32, PixelType::UInt32}) {
    if (a == type || b == type) {
      return type;
    }
  }
  return PixelType::Int32;
}

/// A divisor that is almost zero gives the output's greatest value.
Operation Quotient(const ImageFacts& images, const Operand& operand) {
  const PixelType arithmetic = Promoted(images.input, operand.type);
  const PixelType divisor = operand.comesFirst ? images.input : operand.type;
  const double epsilon = divisor == PixelType::Float32 ? std::numeric_limits<float>::epsilon()
                                                       : std::numeric_limits<double>::epsilon();
  const double tiny = AsStored(0.1 * epsilon, divisor);
  const PixelTraits& output = Traits(images.output);
  OperandFormula pair(images, operand, arithmetic);
  Formula& formula = pair.formula;
  const Formula::Term quotient = formula.Apply(Kind::Divide, pair.a, pair.b);
  if (!operand.image && !operand.comesFirst) {
    return pair.Giving(quotient, images.output); // Stock has refused such a constant.
  }
  if (Traits(arithmetic).isInteger ? output.isInteger : Holds(arithmetic, images.output)) {
    const bool wraps = arithmetic == PixelType::Int32 && images.output == PixelType::UInt32;
    const Formula::Term isDivisible = formula.IsOutside(pair.b, -tiny, tiny);
    return pair.Giving(formula.Select(isDivisible, quotient, formula.Constant(wraps ? -1 : output.highest)),
                       images.output);
  }

  Operation operation = pair.Giving(quotient, images.output);
  Formula choice = FormulaIn(CommonType(divisor, images.output));
  const Formula::Term isDivisible = choice.IsOutside(choice.Pixel(1), -tiny, tiny);
  const Formula::Term result = choice.Select(isDivisible, kPixel, choice.Constant(output.highest));
  operation.Add(Expression{choice, result},
                {operation.Last(), operation.inputs.at(operand.comesFirst ? 0 : 1)}, {images.output});
  return operation;
}

/// The second operand wins unless the first is beyond it, and so wherever either is NaN.
Operation Extreme(const ImageFacts& images, bool isMaximum, const Operand& operand) {
  const PixelType arithmetic = Promoted(images.input, operand.type);
  if (!Holds(arithmetic, images.input) || !Holds(arithmetic, operand.type)) {
    throw NotAccelerated("C++ compares its two pixel types in one that does not hold both");
  }
  OperandFormula pair(images, operand, arithmetic);
  Formula& formula = pair.formula;
  return pair.Giving(
      Traits(arithmetic).isInteger
          ? formula.Apply(isMaximum ? Kind::Maximum : Kind::Minimum, pair.a, pair.b)
          : formula.Select(formula.Apply(isMaximum ? Kind::IsGreater : Kind::IsLess, pair.a, pair.b), pair.a,
                           pair.b),
      images.output);
}

Operation AbsoluteDifference(const ImageFacts& images, const Operand& operand) {
  // Stock subtracts in double. Float gives the same if it is exact, or if the result is rounded to it anyway.
  const bool isExact = Traits(images.input).bytes <= 2 && Traits(operand.type).bytes <= 2;
  const bool inFloat = isExact || (AllowsFloat(images) && FitsFloat(operand.type));
  OperandFormula pair(images, operand, inFloat ? PixelType::Float32 : PixelType::Float64);
  return pair.Giving(pair.formula.Apply(Kind::Abs, pair.formula.Apply(Kind::Subtract, pair.a, pair.b)),
                     images.output);
}

} // namespace

Operation Combine(const ImageFacts& images, Binary kind, const Operand& operand) {
  const auto simply = [&](Kind term) {
    OperandFormula pair(images, operand, Promoted(images.input, operand.type));
    return pair.Giving(pair.formula.Apply(term, pair.a, pair.b), images.output);
  };
  switch (kind) {
    case Binary::Add:
      return simply(Kind::Add);
    case Binary::Subtract:
      return simply(Kind::Subtract);
    case Binary::Multiply:
      return simply(Kind::Multiply);
    case Binary::And:
      return simply(Kind::And);
    case Binary::Or:
      return simply(Kind::Or);
    case Binary::Xor:
      return simply(Kind::Xor);
    case Binary::Divide:
      return Quotient(images, operand);
    case Binary::Maximum:
    case Binary::Minimum:
      return Extreme(images, kind == Binary::Maximum, operand);
    case Binary::AbsoluteDifference:
      break;
  }
  return AbsoluteDifference(images, operand);
}

Operation Transform(const ImageFacts& images, Unary kind) {
  if (kind == Unary::Abs && Traits(images.input).lowest == 0) {
    return Cast(images);
  }
  const bool squaresFitInt = LargestMagnitude(images.input) <= 0x1p15;
  Formula formula = FormulaIn(kind == Unary::Abs                       ? RealType(images.input)
                              : kind == Unary::Square && squaresFitInt ? PixelType::Int32
                              : AllowsFloat(images)                    ? PixelType::Float32
                                                                       : PixelType::Float64);
  constexpr std::array kTerms = {Kind::Abs, Kind::Exp, Kind::Log, Kind::Sqrt,
                                 Kind::Multiply}; // In the order of Unary.
  const Formula::Term result = formula.Apply(kTerms[static_cast<std::size_t>(kind)], kPixel, kPixel);
  return Applying({std::move(formula), result}, images);
}

Operation Mask(const ImageFacts& images, const Operand& operand, double maskingValue, double outside,
               bool isNegated) {
  if (operand.comesFirst) {
    throw NotAccelerated("it masks a constant");
  }
  // The pixels are cast first, unless that keeps their values.
  OperandFormula pair(images, operand, CommonType(images.output, operand.type));
  std::vector<Value> inputs = pair.operation.inputs;
  if (!Holds(images.output, images.input)) {
    AddConversion(pair.operation, images.output);
    inputs[0] = pair.operation.Last();
  }
  Formula& formula = pair.formula;
  const Formula::Term differs = formula.IsOutside(pair.b, maskingValue, maskingValue);
  const Formula::Term other = formula.Constant(outside);
  const Formula::Term result =
      isNegated ? formula.Select(differs, other, kPixel) : formula.Select(differs, kPixel, other);
  pair.operation.Add(Expression{formula, result}, inputs, {images.output});
  return pair.operation;
}

Operation ReplaceOutside(const ImageFacts& images, double lower, double upper, double outside) {
  Formula formula = FormulaIn(images.input);
  const Formula::Term isOutside = formula.IsOutside(kPixel, lower, upper);
  const Formula::Term result = formula.Select(isOutside, formula.Constant(outside), kPixel);
  return Applying({std::move(formula), result}, images);
}

Operation Sigmoid(const ImageFacts& images, double alpha, double beta, double height, double lowest) {
  Formula formula = FormulaIn(PixelType::Float64);
  const Formula::Term one = formula.Constant(1);
  const Formula::Term distance = formula.Add(kPixel, formula.Constant(-beta));
  const Formula::Term growth =
      formula.Apply(Kind::Exp, formula.Apply(Kind::Divide, distance, formula.Constant(-alpha)));
  const Formula::Term share = formula.Apply(Kind::Divide, one, formula.Add(growth, one));
  const Formula::Term rise = formula.Multiply(share, formula.Constant(height));
  const Formula::Term result = formula.Add(rise, formula.Constant(lowest));
  return Applying({std::move(formula), result}, images);
}

Operation Windowing(const ImageFacts& images, const std::array<double, 2>& window,
                    const std::array<double, 2>& range) {
  const double scale = (range[1] - range[0]) / (window[1] - window[0]);
  Formula formula = FormulaIn(PixelType::Float64);
  const Formula::Term scaled = formula.Multiply(kPixel, formula.Constant(scale));
  const Formula::Term inside = formula.Add(scaled, formula.Constant(range[0] - window[0] * scale));
  const Formula::Term isAbove = formula.IsGreater(kPixel, formula.Constant(window[1]));
  const Formula::Term unlessBelow = formula.Select(isAbove, formula.Constant(range[1]), inside);
  const Formula::Term isBelow = formula.IsLess(kPixel, formula.Constant(window[0]));
  const Formula::Term result = formula.Select(isBelow, formula.Constant(range[0]), unlessBelow);
  return Applying({std::move(formula), result}, images);
}

} // namespace voxa::detail
