#include "StepOptions.h"

#include <algorithm>
#include <limits>
#include <locale>
#include <set>
#include <sstream>

#include "Core/Environment.h"
#include "Filters/pointwise/Tokens.h"
#include "StepText.h"
#include "filtering/Lengths.h"

namespace voxa::detail::cli {
namespace {

using Kind = Parameter::Kind;

std::vector<std::string> ItemsOf(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream list(text + ",");
  for (std::string item; std::getline(list, item, ',');) {
    items.push_back(item);
  }
  return items;
}

std::optional<double> NumberIn(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double number = 0;
  return stream >> number && (stream >> std::ws).eof() ? std::optional(number) : std::nullopt;
}

double RequireNumber(const std::string& name, const std::string& text) {
  const std::optional<double> number = NumberIn(text);
  if (!number) {
    throw ArgumentError(name + " has \"" + text + "\" where a number belongs");
  }
  return *number;
}

double ParseValue(const Parameter& parameter, const std::string& text) {
  if (parameter.kind == Kind::Type) {
    return static_cast<double>(ParseType(text));
  }
  if (parameter.kind == Kind::Choice) {
    const auto choice = std::find(parameter.choices.begin(), parameter.choices.end(), ToLower(text));
    if (choice == parameter.choices.end()) {
      throw ArgumentError(parameter.name + " must be " + DescribeValues(parameter) + ", not \"" + text +
                          "\"");
    }
    return static_cast<double>(choice - parameter.choices.begin());
  }
  return parameter.allowsNaN && ToLower(text) == "nan" ? std::numeric_limits<double>::quiet_NaN()
                                                       : RequireNumber(parameter.name, text);
}

void SetValues(Arguments& arguments, const Parameter& parameter, const std::string& text) {
  std::vector<double> values;
  std::vector<bool> areMillimetres;
  for (const std::string& item : ItemsOf(text)) {
    const std::optional<double> length = parameter.IsLength() ? MillimetresIn(item) : std::nullopt;
    values.push_back(length ? *length : ParseValue(parameter, item));
    areMillimetres.push_back(length.has_value());
  }
  arguments.Set(parameter, std::move(values), std::move(areMillimetres));
}

/// Each text has NAME=FILE, or several with commas. A comma that no name follows belongs to the path.
void AddNamedFiles(const Parameter& parameter, const std::vector<std::string>& texts,
                   FilterRequest& request) {
  std::set<std::string> names;
  for (const std::string& text : texts) {
    const std::size_t before = request.attachments.size();
    for (const std::string& item : ItemsOf(text)) {
      const std::size_t sign = item.find('=');
      const std::string name = item.substr(0, sign);
      if (sign != std::string::npos && Tokens::IsName(name)) {
        if (!names.insert(name).second) {
          throw ArgumentError(parameter.name + " names " + name + " twice");
        }
        request.attachments.push_back({request.calls.size(), &parameter, item.substr(sign + 1), name});
      } else if (request.attachments.size() > before) {
        request.attachments.back().pattern += "," + item;
      } else {
        throw ArgumentError(parameter.name + " takes NAME=FILE, not \"" + text + "\"");
      }
    }
  }
}

void AddCall(const Step& step, const CLI::App& command, FilterRequest& request) try {
  Call call{&step, {}};
  for (const Parameter& parameter : step.parameters) {
    const CLI::Option* option = command.get_option("--" + parameter.name);
    if (option->empty() && parameter.IsRequired()) {
      throw ArgumentError("--" + parameter.name + " must be given");
    }
    if (option->empty()) {
      continue;
    }
    const std::string& text = option->results().front();
    if (parameter.kind == Kind::Named) {
      AddNamedFiles(parameter, option->results(), request);
    } else if (parameter.IsImage() && !(parameter.kind == Kind::Operand && NumberIn(text))) {
      for (const std::string& path : option->results()) {
        request.attachments.push_back({request.calls.size(), &parameter, path, ""});
      }
    } else if (parameter.kind == Kind::Text) {
      call.arguments.SetText(parameter, text);
    } else if (parameter.kind == Kind::Flag) {
      call.arguments.Set(parameter, {option->as<bool>() ? 1.0 : 0.0});
    } else {
      SetValues(call.arguments, parameter, text);
    }
  }
  request.calls.push_back(std::move(call));
} catch (const ArgumentError& error) {
  throw ArgumentError(step.name + ": " + error.what());
}

} // namespace

std::vector<double> ParseNumbers(const std::string& name, const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& item : ItemsOf(text)) {
    numbers.push_back(RequireNumber(name, item));
  }
  return numbers;
}

void AddStep(CLI::App& app, const Step& step, FilterRequest& request) {
  CLI::App* command = app.add_subcommand(step.name, step.summary)->group("Steps")->fallthrough();
  command->footer("Output: " + DescribeOutput(step) + ".");
  if (const auto alias = AliasOf(step)) {
    command->alias(*alias);
  }
  for (const Parameter& parameter : step.parameters) {
    const std::string name = "--" + parameter.name;
    CLI::Option* option = parameter.kind == Kind::Flag
                              ? command->add_flag(name)
                              : command->add_option(name)->type_name(DescribeValues(parameter));
    option->description(parameter.help + DescribeTerms(parameter));
    if (parameter.kind == Kind::Named) {
      option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args()->take_all();
    } else if (parameter.kind == Kind::Transform) {
      option->take_all();
    }
  }
  // Called after each use, so that a step can come twice.
  command->immediate_callback()->callback([&request, &step, command] { AddCall(step, *command, request); });
}

} // namespace voxa::detail::cli
