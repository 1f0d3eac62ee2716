#include "StepText.h"

#include <algorithm>
#include <iostream>

#include "Commands.h"
#include "Core/Environment.h"
#include "Messages.h"

namespace voxa::detail::cli {

std::optional<std::string> AliasOf(const Step& step) {
  std::string alias;
  for (const char letter : step.filter) {
    alias += (letter >= 'A' && letter <= 'Z' && !alias.empty() ? "-" : "") + ToLower({letter});
  }
  const bool isTaken = std::any_of(AllSteps().begin(), AllSteps().end(),
                                   [&](const Step& other) { return other.name == alias; });
  return isTaken || alias.empty() ? std::nullopt : std::optional(alias);
}

std::string DescribeOutput(const Step& step) {
  switch (step.yields) {
    case Yields::Rounded:
      return "the input's type, rounded";
    case Yields::Evolved:
      return "the input's type, rounded; real with --itk-exact";
    case Yields::Same:
      return "the input's type";
    case Yields::Float:
      return step.components == Components::One ? "float" : "float components";
    case Yields::Real:
      return "float, or double from 32-bit integers and double";
    case Yields::Mask:
      return "uint8";
    case Yields::Varies:
      return step.output;
    case Yields::Chosen:
      break;
  }
  return "the chosen type";
}

std::string DescribeValues(const Parameter& parameter) {
  if (parameter.IsImage()) {
    return parameter.kind == Parameter::Kind::Named     ? "NAME=FILE"
           : parameter.kind == Parameter::Kind::Operand ? "X/FILE"
                                                        : "FILE";
  }
  if (parameter.kind == Parameter::Kind::Text) {
    return "TEXT";
  }
  if (parameter.kind == Parameter::Kind::Choice) {
    return Join(parameter.choices, "/");
  }
  if (parameter.kind == Parameter::Kind::Flag || parameter.kind == Parameter::Kind::Type) {
    return parameter.kind == Parameter::Kind::Type ? "TYPE" : "";
  }
  const std::string one = parameter.kind == Parameter::Kind::Integer ? "N" : "X";
  return parameter.count == Parameter::Count::PerAxis ? one + "[," + one + "," + one + "]"
         : parameter.count != Parameter::Count::One   ? one + ",..."
                                                      : one;
}

std::string DescribeTerms(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::Flag) {
    return "";
  }
  std::string fallback = parameter.IsRequired() ? "required" : "default " + parameter.whenAbsent;
  if (parameter.fallback) {
    fallback += parameter.choices.empty() ? FormatNumber(*parameter.fallback) : parameter.choices.front();
  }
  return " (" + (parameter.unit.empty() ? "" : parameter.unit + "; ") + fallback + ")";
}

int Run(const StepsRequest& /*request*/) {
  std::cout << "| Step | Filter | Does | Options | Output |\n| --- | --- | --- | --- | --- |\n";
  for (const Step& step : AllSteps()) {
    std::vector<std::string> options;
    for (const Parameter& parameter : step.parameters) {
      if (parameter.name == kOutputType) {
        continue;
      }
      const std::string values = DescribeValues(parameter);
      options.push_back("`--" + parameter.name + (values.empty() ? "" : " " + values) + "` " +
                        parameter.help + DescribeTerms(parameter));
    }
    std::cout << "| `" << step.name << "` | " << (step.filter.empty() ? "" : "`" + step.filter + "`") << " | "
              << step.summary << " | " << Join(options, "<br>") << " | " << DescribeOutput(step) << " |\n";
  }
  return 0;
}

} // namespace voxa::detail::cli
