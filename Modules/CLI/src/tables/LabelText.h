#pragma once

#include <map>

#include "Commands.h"

/// Prints a table that has a row for each label.
namespace voxa::detail::cli {

/// A column of several numbers is a list in JSON. Otherwise each is a column of its own, whose heading ends
/// in one of the `parts`.
struct Column {
  std::string name;
  std::vector<std::string> parts{}; // NOLINT(readability-redundant-member-init)
};

struct LabelLine {
  double label;
  std::vector<double> numbers; ///< Of all the columns.
};

/// Prints what comes before the first file.
void PrintHeading(const std::vector<Column>& columns, TableRequest::Style style);

void PrintLabels(const std::string& path, const std::vector<Column>& columns,
                 const std::vector<LabelLine>& lines, const std::map<double, std::string>& names,
                 TableRequest::Style style);

} // namespace voxa::detail::cli
