#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "Commands.h"
#include "Formats.h"
#include "Messages.h"
#include "Samples.h"
#include "tables/Inputs.h"

namespace voxa::detail::cli {
namespace {

using Json = nlohmann::ordered_json;

template <typename Values>
Json First(const Values& values, int count) {
  Json list = Json::array();
  for (int i = 0; i < count; ++i) {
    list.push_back(values[i] + 0); // Without the sign of a negative zero.
  }
  return list;
}

Json Describe(const std::string& path, const Source& source) {
  const Image image = source.Read();
  const SampleSummary values = Measure(image);
  const int space = image.NeedsThreeDimensions() ? 3 : image.Dimension();
  Json facts = {{"file", path},
                {"format", source.format},
                {"size", First(image.Size(), image.Dimension())},
                {"components", image.SamplesPerPixel()},
                {"otherAxes", Json::array()},
                {"type", TypeName(image.type)},
                {"spacing", First(image.geometry.spacing, image.Dimension())},
                {"origin", First(image.geometry.origin, space)},
                {"direction", Json::array()},
                {"units", Json::array()},
                {"labels", image.isLabels},
                {"min", values.least},
                {"max", values.greatest},
                {"mean", values.mean},
                {"nonFinite", values.nonFinite}};
  for (const Axis& axis : image.axes) {
    if (!axis.isSpatial) {
      Json& other = facts["otherAxes"].emplace_back(Json{{"size", axis.size}, {"kind", axis.kind}});
      if (axis.kind == "time" || axis.step != 1 || !axis.unit.empty()) {
        other.update({{"step", axis.step}, {"unit", axis.unit}});
      }
    }
  }
  for (int row = 0; row < space; ++row) {
    facts["direction"].push_back(First(image.geometry.direction[row], space));
    if (!image.unit.empty()) {
      facts["units"].push_back(image.unit);
    }
  }
  return facts;
}

/// Rows are set apart by semicolons.
std::string ToText(const Json& value, const std::string& separator = " ") {
  if (!value.is_array()) {
    return value.is_string()   ? Escaped(value.get<std::string>())
           : value.is_number() ? FormatNumber(value.get<double>())
                               : "";
  }
  std::vector<std::string> items;
  for (const Json& item : value) {
    items.push_back(ToText(item));
  }
  return Join(items, !value.empty() && value[0].is_array() ? "; " : separator);
}

void PrintText(const Json& facts) {
  std::string components = ToText(facts["components"]);
  std::string steps;
  for (const Json& axis : facts["otherAxes"]) {
    const std::string kind = ToText(axis["kind"]);
    components += kind.empty() ? "" : " (" + kind + ")";
    if (axis.contains("step")) {
      const std::string unit = ToText(axis["unit"]);
      steps += (kind == "time" ? "\n  time step   " : "\n  series step ") + ToText(axis["step"]);
      steps += unit.empty() ? "" : " (" + unit + ")";
    }
  }
  const std::string range =
      std::isnan(facts["min"].get<double>())
          ? "none"
          : ToText(facts["min"]) + " to " + ToText(facts["max"]) + ", mean " + ToText(facts["mean"]);
  std::cout << ToText(facts["file"]) << "\n  format      " << ToText(facts["format"]) //
            << "\n  size        " << ToText(facts["size"], " x ")                     //
            << "\n  components  " << components                                       //
            << "\n  type        " << ToText(facts["type"]) << (facts["labels"] == true ? " (labels)" : "")
            << "\n  spacing     " << ToText(facts["spacing"], " x ")
            << (facts["units"].empty() ? "" : " (" + ToText(facts["units"][0]) + ")") << steps //
            << "\n  origin      " << ToText(facts["origin"]) << " (LPS)"                       //
            << "\n  direction   " << ToText(facts["direction"])                                //
            << "\n  range       " << range
            << (facts["nonFinite"] == 0 ? "" : "; " + ToText(facts["nonFinite"]) + " not finite") << '\n';
}

} // namespace

int Run(const InfoRequest& request) {
  return ForEachInput(request.inputs, [&](const std::string& input) {
    const Json facts = InContext("cannot read " + input, [&] {
      return Describe(input, OpenImage(input, WarningOf(input, request.reading)));
    });
    if (request.asJson) {
      std::cout << facts.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) << '\n';
    } else {
      PrintText(facts);
    }
  });
}

} // namespace voxa::detail::cli
