#include "Backends/OpenCL/launches/Launch.h"

#include <charconv>

#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

std::string ToHex(const std::string& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const char byte : bytes) {
    hex += kDigits[static_cast<unsigned char>(byte) / 16];
    hex += kDigits[static_cast<unsigned char>(byte) % 16];
  }
  return hex;
}

std::uint64_t ToNumber(const std::string& text, int base = 10) {
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number, base).ec != std::errc()) {
    throw Error("the launch has \"" + text + "\" where a number belongs");
  }
  return number;
}

Argument ToArgument(const std::string& text) {
  const std::string kind = text.substr(0, text.find(' '));
  const std::string rest = text.substr(text.find(' ') + 1);
  if (kind == "pixels") {
    return {Argument::Kind::Pixels, {}, nullptr, ToNumber(rest)};
  }
  Argument argument{kind == "table" ? Argument::Kind::Table : Argument::Kind::Value, {}};
  for (std::size_t at = 0; at < rest.size(); at += 2) {
    argument.bytes += static_cast<char>(ToNumber(rest.substr(at, 2), 16));
  }
  return argument;
}

std::string ArgumentField(std::size_t index) {
  return "argument" + std::to_string(index);
}

} // namespace

Launch Launch::WithoutWork() const {
  Launch idle = *this;
  idle.groups = idle.members = 1;
  idle.laterStages.clear();
  std::string& frame = idle.arguments.at(0).bytes;
  frame.assign(frame.size(), '\0');
  for (Argument& argument : idle.arguments) {
    argument.memoryBytes = 64;
  }
  return idle;
}

Record ToRecord(const Launch& launch) {
  Record record = {{"kernel", launch.kernel},
                   {"options", launch.options},
                   {"threads", std::to_string(launch.threads)},
                   {"groups", std::to_string(launch.groups)}};
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const Argument& argument = launch.arguments[index];
    const bool isTable = argument.kind == Argument::Kind::Table;
    record[ArgumentField(index)] = isTable || argument.kind == Argument::Kind::Value
                                       ? (isTable ? "table " : "value ") + ToHex(argument.bytes)
                                       : "pixels " + std::to_string(argument.memoryBytes);
  }
  return record;
}

Launch ToLaunch(const Record& record) {
  const auto field = [&](const std::string& name) {
    if (record.count(name) == 0) {
      throw Error("the launch has no field \"" + name + "\"");
    }
    return record.at(name);
  };
  Launch launch{field("kernel"), field("options"), ToNumber(field("threads")), ToNumber(field("groups")), {}};
  for (std::size_t index = 0; record.count(ArgumentField(index)) != 0; ++index) {
    launch.arguments.push_back(ToArgument(field(ArgumentField(index))));
  }
  return launch;
}

} // namespace voxa::detail::opencl
