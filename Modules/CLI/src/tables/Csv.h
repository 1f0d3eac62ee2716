#pragma once

#include <iomanip>
#include <sstream>
#include <string>

#include "Errors.h"

namespace voxa::detail::cli {

/// A field that a spreadsheet takes for text. One that it would take for a formula gets an apostrophe.
inline std::string CsvText(const std::string& text) {
  const std::string printable = formats::Escaped(text);
  std::ostringstream field;
  field << std::quoted((printable.find_first_of("=+-@") == 0 ? "'" : "") + printable, '"', '"');
  return field.str();
}

} // namespace voxa::detail::cli
