#include "Backends/OpenCL/devices/StoredRates.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace voxa::detail::opencl {
namespace {

constexpr std::array<std::pair<const char*, double Rates::*>, 4> kFields = {{
    {"busRate", &Rates::busBytes},
    {"memoryRate", &Rates::memoryBytes},
    {"floatRate", &Rates::floatProducts},
    {"doubleRate", &Rates::doubleProducts},
}};

constexpr const char* kStartField = "startMicroseconds";

/// 0 if it is missing.
double NumberIn(const Record& record, const char* name) {
  std::uint64_t number = 0;
  if (const auto text = record.find(name); text != record.end()) {
    std::from_chars(text->second.data(), text->second.data() + text->second.size(), number);
  }
  return static_cast<double>(number);
}

} // namespace

void AddRates(const Rates& rates, Record& record) {
  constexpr double kLargest = 1e18;
  for (const auto& [name, field] : kFields) {
    record[name] = std::to_string(static_cast<std::uint64_t>(std::min(rates.*field, kLargest)));
  }
  record[kStartField] = std::to_string(std::llround(rates.startSeconds * 1e6));
}

std::optional<Rates> FindRates(const Record& record) {
  Rates rates;
  for (const auto& [name, field] : kFields) {
    rates.*field = NumberIn(record, name);
    if (rates.*field == 0) {
      return std::nullopt;
    }
  }
  rates.startSeconds = NumberIn(record, kStartField) / 1e6;
  return rates;
}

void RememberRates(const DiskCache& cache, const std::string& key, const Rates& rates) {
  constexpr double kClearlyQuicker = 0.8;
  const std::optional<Rates> before = FindRates(cache.Load(key).value_or(Record{}));
  if (!before || before->memoryBytes != rates.memoryBytes ||
      rates.startSeconds < kClearlyQuicker * before->startSeconds) {
    Record record;
    AddRates(rates, record);
    cache.Store(key, record);
  }
}

} // namespace voxa::detail::opencl
