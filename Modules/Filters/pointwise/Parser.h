#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "Engines/expression/Formula.h"

/// The language of the step `calc`. Only a Formula comes of a text, so none of it reaches a kernel's source.
namespace voxa::detail {

inline constexpr std::size_t kLongestExpression = 1000;
inline constexpr int kDeepestExpression = 50;

struct ParsedExpression {
  Formula formula{PixelType::Float64};
  Formula::Term result = 0;
  bool isTest = false;             ///< The result is 0 or 1.
  bool fitsFloat = true;           ///< Each of its numbers suits float.
  std::vector<std::string> images; ///< The formula's inputs after `x`: those names that it uses.
};

/// Whether a user's number may be rounded to float, which must keep its size, and the units of a 32-bit
/// integer.
bool SuitsFloat(double number);

/// Throws ArgumentError, which points at the place. `names` are the images beside `x`.
ParsedExpression ParseExpression(std::string_view text, const std::vector<std::string>& names);

} // namespace voxa::detail
