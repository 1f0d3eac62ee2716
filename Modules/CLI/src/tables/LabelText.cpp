#include "tables/LabelText.h"

#include <iostream>
#include <nlohmann/json.hpp>

#include "tables/Csv.h"

namespace voxa::detail::cli {
namespace {

using Style = TableRequest::Style;
using Json = nlohmann::ordered_json;
using Names = std::map<double, std::string>;

std::vector<std::string> HeadingsOf(const std::vector<Column>& columns) {
  std::vector<std::string> headings;
  for (const auto& [name, parts] : columns) {
    for (const std::string& part : parts.empty() ? std::vector<std::string>(1) : parts) {
      headings.push_back(name + part);
    }
  }
  return headings;
}

std::string NameOf(double label, const Names& names) {
  return names.count(label) != 0 ? names.at(label) : "";
}

bool IsWhole(double number) {
  return std::abs(number) < 0x1p53 && number == std::floor(number);
}

/// Counts and labels have no exponent. For the eye, other numbers have six digits.
std::string TextOf(double number, bool isShort) {
  if (IsWhole(number)) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  std::ostringstream text;
  text << number;
  return isShort && std::isfinite(number) ? text.str() : FormatNumber(number);
}

void PrintAsJson(const std::string& path, const std::vector<Column>& columns,
                 const std::vector<LabelLine>& lines, const Names& names) {
  const auto valueOf = [](double number) {
    return IsWhole(number) ? Json(static_cast<std::int64_t>(number)) : Json(number);
  };
  Json rows = Json::array();
  for (const auto& [label, numbers] : lines) {
    Json& row = rows.emplace_back(Json{{"label", valueOf(label)}, {"name", NameOf(label, names)}});
    auto number = numbers.begin();
    for (const auto& [name, parts] : columns) {
      row[name] = parts.empty() ? valueOf(*number++) : Json::array();
      for (std::size_t part = 0; part < parts.size(); ++part) {
        row[name].push_back(valueOf(*number++));
      }
    }
  }
  std::cout << Json{{"file", path}, {"labels", rows}}.dump(-1, ' ', /*ensure_ascii=*/true,
                                                           Json::error_handler_t::replace)
            << '\n';
}

/// The name comes last, since its width on the screen is not known.
void PrintAsText(const std::string& path, const std::vector<Column>& columns,
                 const std::vector<LabelLine>& lines, const Names& names) {
  std::vector<std::vector<std::string>> cells = {HeadingsOf(columns)};
  cells[0].insert(cells[0].begin(), "label");
  std::vector<std::size_t> widths(cells[0].size());
  for (const auto& [label, numbers] : lines) {
    std::vector<std::string>& row = cells.emplace_back(1, TextOf(label, true));
    std::transform(numbers.begin(), numbers.end(), std::back_inserter(row),
                   [](double number) { return TextOf(number, true); });
  }
  for (const std::vector<std::string>& row : cells) {
    std::transform(row.begin(), row.end(), widths.begin(), widths.begin(),
                   [](const std::string& cell, std::size_t width) { return std::max(width, cell.size()); });
  }
  std::cout << Escaped(path) << '\n';
  for (std::size_t row = 0; row < cells.size(); ++row) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      std::cout << std::setw(static_cast<int>(widths[column]) + 2) << cells[row][column];
    }
    std::cout << (names.empty() ? ""
                  : row == 0    ? "  name"
                                : "  " + Escaped(NameOf(lines[row - 1].label, names)))
              << '\n';
  }
}

} // namespace

void PrintHeading(const std::vector<Column>& columns, Style style) {
  if (style == Style::Csv) {
    std::cout << "file,label,name";
    for (const std::string& heading : HeadingsOf(columns)) {
      std::cout << ',' << heading;
    }
    std::cout << '\n';
  }
}

void PrintLabels(const std::string& path, const std::vector<Column>& columns,
                 const std::vector<LabelLine>& lines, const Names& names, Style style) {
  if (style != Style::Csv) {
    return (style == Style::Json ? PrintAsJson : PrintAsText)(path, columns, lines, names);
  }
  for (const auto& [label, numbers] : lines) {
    std::cout << CsvText(path) << ',' << TextOf(label, false) << ',' << CsvText(NameOf(label, names));
    for (const double number : numbers) {
      std::cout << ',' << TextOf(number, false);
    }
    std::cout << '\n';
  }
}

} // namespace voxa::detail::cli
