#include <cmath>

#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"
#include "Filters/pointwise/Parser.h"
#include "voxa/detail/filters/Arithmetic.h"

namespace voxa::detail {
namespace {

using Kind = Formula::Kind;

/// A number has the input's type, as in stock ITK, unless the caller changes that.
Operand OperandOf(const std::string& name, const ImageFacts& images, const Arguments& arguments,
                  StepContext& context) {
  if (arguments.HasNumber(name)) {
    return {images.input, std::nullopt, arguments.Number(name)};
  }
  return {arguments.Paired(name).Type(), UsePaired(name, arguments.Paired(name), images, context)};
}

bool IsValueOf(double number, const PixelTraits& type) {
  return number >= type.lowest && number <= type.highest && (!type.isInteger || number == std::floor(number));
}

/// One term of both operands, in the output's type.
Operation Joined(Kind kind, const Operand& operand, const ImageFacts& images, PixelType output) {
  // An integer type that is only compared in has 32 bits to the formula.
  OperandFormula pair(images, operand,
                      Traits(output).isInteger && output != PixelType::UInt32 ? PixelType::Int32 : output);
  return pair.Giving(pair.formula.Apply(kind, pair.a, pair.b), output);
}

Operation AsStock(Binary kind, Operand operand, ImageFacts images, const Arguments& arguments,
                  StepContext& context) {
  operand.constant = operand.image ? 0 : StorableValue("value", images, arguments, context);
  images.output = images.input;
  context.keepsType = true;
  return Combine(images, kind, operand);
}

template <Binary Stock, Kind Term>
Operation DescribeArithmetic(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Operand operand = OperandOf("value", images, arguments, context);
  if (Term == Kind::Divide && !operand.image && operand.constant == 0) {
    throw ArgumentError("value is 0");
  }
  if (images.repeatsQuirks) {
    return AsStock(Stock, operand, images, arguments, context);
  }
  const bool needsDouble = operand.image ? !FitsFloat(operand.type) : !SuitsFloat(operand.constant);
  return Joined(Term, operand, images, needsDouble ? PixelType::Float64 : images.output);
}

template <Binary Stock, Kind Term>
Operation DescribeExtreme(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Operand operand = OperandOf("value", images, arguments, context);
  if (images.repeatsQuirks) {
    return AsStock(Stock, operand, images, arguments, context);
  }
  const PixelTraits& other = Traits(operand.type);
  PixelType output = images.input;
  if (operand.image) {
    output = CommonType(images.input, operand.type);
    context.keepsType = context.stored.isInteger
                            ? other.isInteger && IsValueOf(other.lowest, context.stored) &&
                                  IsValueOf(other.highest, context.stored)
                            : output == images.input;
  } else {
    context.keepsType = IsValueOf(operand.constant, context.stored);
    if (!context.keepsType || !IsValueOf(operand.constant, other)) {
      output = SuitsFloat(operand.constant) ? images.output : PixelType::Float64;
    }
  }
  return Joined(Term, operand, images, output);
}

Operation DescribeMask(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const Operand mask = OperandOf("mask", images, arguments, context);
  const double outside = StorableValue("outside", images, arguments, context);
  if (images.repeatsQuirks || Traits(mask.type).isInteger) {
    return Mask(images, mask, 0, outside, false);
  }
  OperandFormula pair(images, mask, RealType(CommonType(images.input, mask.type)));
  Formula& formula = pair.formula;
  const Formula::Term size = formula.Apply(Kind::Abs, pair.b);
  const Formula::Term isInside = formula.IsGreater(size, formula.Constant(0));
  return pair.Giving(formula.Select(isInside, kPixel, formula.Constant(outside)), images.output);
}

Operation DescribeCalc(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  ParsedExpression parsed = ParseExpression(arguments.Text("expression"), arguments.Keys("images"));
  Operation operation(images.input);
  bool inFloat = parsed.fitsFloat && images.output == PixelType::Float32;
  for (const std::string& name : parsed.images) {
    const PairedImage& image = arguments.Paired("images", name);
    operation.AddSecondImage(UsePaired("\"" + name + "\"", image, images, context));
    inFloat = inFloat && FitsFloat(image.Type());
  }
  const PixelType real = inFloat ? PixelType::Float32 : PixelType::Float64;
  parsed.formula.SetArithmetic(real);
  context.givesMask = parsed.isTest;
  operation.Add(Expression{std::move(parsed.formula), parsed.result}, operation.inputs,
                {parsed.isTest ? PixelType::UInt8 : real});
  return operation;
}

} // namespace

std::vector<Step> ArithmeticSteps() {
  const std::vector<Parameter> value = {
      Declared(Parameter::Kind::Operand, "value", "A number, or an image on the same grid")};
  const char* const real =
      "float, or double from 32-bit integers and double; the input's type with --itk-exact";
  const char* const either = "the input's type, or one that also holds the value";
  return {
      WithOutput(real, {"add", "Add", "Adds a number or an image", Yields::Varies, value,
                        DescribeArithmetic<Binary::Add, Kind::Add>}),
      WithOutput(real, {"subtract", "Subtract", "Subtracts a number or an image", Yields::Varies, value,
                        DescribeArithmetic<Binary::Subtract, Kind::Subtract>}),
      WithOutput(real, {"multiply", "Multiply", "Multiplies by a number or an image", Yields::Varies, value,
                        DescribeArithmetic<Binary::Multiply, Kind::Multiply>}),
      WithOutput(real,
                 {"divide", "Divide", "Divides by a number or an image. A pixel of 0 gives infinity or NaN",
                  Yields::Varies, value, DescribeArithmetic<Binary::Divide, Kind::Divide>}),
      WithOutput(either, {"minimum", "Minimum", "The lesser of each pixel and a number or an image",
                          Yields::Varies, value, DescribeExtreme<Binary::Minimum, Kind::Minimum>}),
      WithOutput(either, {"maximum", "Maximum", "The greater of each pixel and a number or an image",
                          Yields::Varies, value, DescribeExtreme<Binary::Maximum, Kind::Maximum>}),
      {"mask",
       "Mask",
       "Keeps the pixels within a mask",
       Yields::Same,
       {Paired("mask", "The pixels where it is neither 0 nor NaN are kept"),
        Real("outside", "The value of the others; may be NaN for real pixels")
            .In(kValues)
            .OrNaN()
            .Default(0)},
       DescribeMask},
      WithOutput(
          "float, or double from 32-bit integers and double; uint8 for a condition",
          {"calc",
           "",
           "Evaluates an expression at each pixel, in one pass",
           Yields::Varies,
           {Declared(Parameter::Kind::Text, "expression",
                     "Such as where(m > 0, (x - b) / 2, 0), where x is the image"),
            Declared(Parameter::Kind::Named, "images", "The other images that it names, on the same grid")
                .Otherwise("none")},
           DescribeCalc}),
  };
}

} // namespace voxa::detail
