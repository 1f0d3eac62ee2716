#pragma once

#include <optional>
#include <string>

namespace voxa::detail::formats {

/// Of a text such as "5mm" or "0.2 um". Nothing unless it is a finite number and then a unit of length.
std::optional<double> MillimetresIn(const std::string& text);

} // namespace voxa::detail::formats
