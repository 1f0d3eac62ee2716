// MATLAB's version 4: each variable has five integers, its name and its numbers. A transform is a variable
// with the name of its type, and then one with its fixed parameters.

#include <algorithm>
#include <array>
#include <cstring>

#include "files/DataFiles.h"
#include "transforms/StoredTransform.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::formats {
namespace {

std::string_view TakeBytes(std::string_view& bytes, std::uint64_t count, std::size_t size = 1) {
  if (count > bytes.size() / size) {
    throw Error("it is truncated: it ends within a variable");
  }
  const std::string_view taken = bytes.substr(0, count * size);
  bytes.remove_prefix(taken.size());
  return taken;
}

template <typename Number>
Number TakeNumber(std::string_view& bytes, bool isBigEndian) {
  std::array<char, sizeof(Number)> copy{};
  TakeBytes(bytes, copy.size()).copy(copy.data(), copy.size());
  if (isBigEndian != kIsBigEndianMachine) {
    std::reverse(copy.begin(), copy.end());
  }
  Number number{};
  std::memcpy(&number, copy.data(), copy.size());
  return number;
}

/// Returns its name.
std::string TakeVariable(std::string_view& bytes, std::vector<double>& numbers) {
  // In decimal, the type's digits are the byte order, the order of the cells, the precision and the kind.
  const bool isBigEndian = bytes.size() > 2 && bytes[2] != 0;
  const auto next = [&] { return std::uint64_t{TakeNumber<std::uint32_t>(bytes, isBigEndian)}; };
  const std::uint64_t type = next();
  const std::uint64_t rows = next();
  const std::uint64_t count = rows * next();
  const bool isComplex = next() != 0;
  const bool isFloat = type % 100 == 10;
  if (type >= 2000 || isComplex || (type % 100 != 0 && !isFloat)) {
    throw Error("it is not one of ITK's transform files: it has a variable that is not of real numbers");
  }
  const std::string_view name = TakeBytes(bytes, next());
  for (std::string_view data = TakeBytes(bytes, count, isFloat ? 4 : 8); !data.empty();) {
    numbers.push_back(isFloat ? TakeNumber<float>(data, isBigEndian) : TakeNumber<double>(data, isBigEndian));
  }
  return std::string(name.substr(0, name.find('\0')));
}

} // namespace

std::vector<StoredTransform> ReadMatlabTransforms(const std::filesystem::path& path) {
  const std::string whole = ReadFile(path);
  if (whole.rfind("MATLAB", 0) == 0) {
    throw Error("it is a file of MATLAB 5 or later, as SPM writes, not one of ITK's transform files");
  }
  if (whole.size() >= 4 && whole.find('\0') >= 4) { // FSL gives its text the same extension.
    return ReadTextTransforms(path);
  }
  std::vector<StoredTransform> transforms;
  for (std::string_view bytes = whole; !bytes.empty();) {
    StoredTransform& transform = transforms.emplace_back();
    transform.type = TakeVariable(bytes, transform.parameters.emplace());
    if (!bytes.empty()) {
      TakeVariable(bytes, transform.fixedParameters.emplace());
    }
  }
  return transforms;
}

void WriteMatlabTransforms(const std::vector<StoredTransform>& transforms,
                           const std::filesystem::path& path) {
  File file(path, "wb");
  const auto addVariable = [&](const std::string& name, const std::vector<double>& numbers) {
    const std::array<std::uint32_t, 5> header = {kIsBigEndianMachine ? 1000 : 0,
                                                 static_cast<std::uint32_t>(numbers.size()), 1, 0,
                                                 static_cast<std::uint32_t>(name.size() + 1)};
    file.Write(header.data(), sizeof header);
    file.Write(name.c_str(), name.size() + 1);
    file.Write(numbers.data(), numbers.size() * sizeof(double));
  };
  for (const StoredTransform& transform : transforms) {
    addVariable(transform.type, transform.parameters.value());
    addVariable("fixed", transform.fixedParameters.value());
  }
  file.Close();
}

} // namespace voxa::detail::formats
