#include "Core/Environment.h"
#include "Filters/Steps.h"
#include "files/Text.h"
#include "transforms/StoredTransform.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::formats {
namespace {

void AddNumbers(std::string_view text, std::vector<double>& numbers) {
  for (const std::string_view word : Words(text)) {
    const std::optional<double> number = ParseNumber<double>(word);
    if (!number) {
      throw Error("it has " + Quoted(word) + " where a number belongs");
    }
    numbers.push_back(*number);
  }
}

[[noreturn]] void ThrowForeign(std::string_view line) {
  if (line.front() == '(') {
    throw Error("it is an elastix parameter file, not one of ITK's transform files");
  }
  if (ParseNumber<double>(line.substr(0, line.find_first_of(kSpaces)))) {
    throw Error("it is a bare matrix, as FSL and NiftyReg write, which does not say what space it is in");
  }
  throw Error("it is not one of ITK's transform files in ASCII or UTF-8 text: it has the line " +
              Quoted(line));
}

} // namespace

std::vector<StoredTransform> ReadTextTransforms(const std::filesystem::path& path) {
  const std::string whole = ReadFile(path);
  std::string_view text = whole;
  text.remove_prefix(text.rfind(kByteOrderMark, 0) == 0 ? kByteOrderMark.size() : 0);
  std::vector<StoredTransform> transforms;
  std::vector<double>* numbers = nullptr; // Those that a line without a key continues.
  bool awaitsTransform = false;
  while (!(text = Trimmed(text)).empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    const std::size_t colon = line.find(':');
    if (line.front() == '#' || line.rfind("//", 0) == 0) {
      awaitsTransform |= line.rfind("#Transform ", 0) == 0;
    } else if (colon == std::string_view::npos) {
      numbers != nullptr ? AddNumbers(line, *numbers) : ThrowForeign(line);
    } else {
      const std::string key = ToLower(std::string(Trimmed(line.substr(0, colon))));
      if (key == "transform") {
        transforms.push_back({std::string(Trimmed(line.substr(colon + 1))), {}, {}});
        numbers = nullptr;
        awaitsTransform = false;
      } else if (key == "componenttransformfile") {
        throw Error("it names its parts in other files (ComponentTransformFile), which Voxa does not read");
      } else if (!transforms.empty() && (key == "parameters" || key == "fixedparameters")) {
        StoredTransform& last = transforms.back();
        numbers = &(key == "parameters" ? last.parameters : last.fixedParameters).emplace();
        AddNumbers(line.substr(colon + 1), *numbers);
      } else if (transforms.empty()) {
        ThrowForeign(line);
      }
    }
  }
  if (awaitsTransform) {
    throw Error("it is truncated: it ends where a transform should begin");
  }
  return transforms;
}

void WriteTextTransforms(const std::vector<StoredTransform>& transforms, const std::filesystem::path& path) {
  std::string text = "#Insight Transform File V1.0\n";
  const auto addNumbers = [&](const char* key, const std::vector<double>& numbers) {
    text += key;
    for (const double number : numbers) {
      text += " " + FormatNumber(number);
    }
    text += '\n';
  };
  for (std::size_t number = 0; number < transforms.size(); ++number) {
    text += "#Transform " + std::to_string(number) + "\nTransform: " + transforms[number].type + "\n";
    addNumbers("Parameters:", transforms[number].parameters.value());
    addNumbers("FixedParameters:", transforms[number].fixedParameters.value());
  }
  File file(path, "wb");
  file.Write(text);
  file.Close();
}

} // namespace voxa::detail::formats
