#pragma once

#include "voxa/detail/Operation.h"

/// Stock ITK's arithmetic: C++'s own promotions, and then a cast that may wrap round.
namespace voxa::detail {

/// The operand of a filter that is not its input: an image with the same indices, or a constant.
struct Operand {
  PixelType type;
  std::optional<Array> image;
  double constant = 0;
  bool comesFirst = false; ///< The input is then the second operand.
};

enum class Binary { Add, Subtract, Multiply, Divide, Maximum, Minimum, And, Or, Xor, AbsoluteDifference };
enum class Unary { Abs, Exp, Log, Sqrt, Square };

Operation Combine(const ImageFacts& images, Binary kind, const Operand& operand);
Operation Transform(const ImageFacts& images, Unary kind);

/// The second operand is the mask. The result is `outside` where that equals `maskingValue`, or if it
/// `isNegated` everywhere else.
Operation Mask(const ImageFacts& images, const Operand& operand, double maskingValue, double outside,
               bool isNegated);

/// `outside` in place of the pixels that are not from `lower` to `upper`.
Operation ReplaceOutside(const ImageFacts& images, double lower, double upper, double outside);

/// `height` times the logistic function of (pixel - beta) / alpha, plus `lowest`.
Operation Sigmoid(const ImageFacts& images, double alpha, double beta, double height, double lowest);

/// Takes the window to the range along a straight line, and what lies beyond it to the range's ends.
Operation Windowing(const ImageFacts& images, const std::array<double, 2>& window,
                    const std::array<double, 2>& range);

} // namespace voxa::detail
