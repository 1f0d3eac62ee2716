#include "filtering/Lengths.h"

#include <charconv>
#include <cmath>

#include "Units.h"

namespace voxa::detail::formats {

std::optional<double> MillimetresIn(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::size_t unit = text.find_first_not_of(' ', end - text.data());
  if (error != std::errc() || unit == std::string::npos || !std::isfinite(number)) {
    return std::nullopt;
  }
  const std::optional<double> factor = UnitFactor(text.substr(unit), "mm");
  return factor ? std::optional(number * *factor) : std::nullopt;
}

} // namespace voxa::detail::formats
