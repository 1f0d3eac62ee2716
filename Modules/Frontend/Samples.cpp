#include "Frontend/Samples.h"

#include <algorithm>
#include <cmath>

#include "Filters/Steps.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail {
namespace {

constexpr std::int64_t kRunSamples = 1 << 18;

/// Calls `visit(run, first, end)` side by side.
template <typename Visit>
void ForEachRun(std::int64_t count, const Visit& visit) {
  ParallelFor(ApplicationThreads(), DivideUp(count, kRunSamples), [&](std::int64_t run, int) {
    visit(run, run * kRunSamples, std::min(count, (run + 1) * kRunSamples));
  });
}

template <typename To, typename From>
void ConvertRun(const From* from, To* to, std::int64_t count, bool truncates, SampleType type) {
  // 64-bit integers pass through double here, which holds them all up to 2^53.
  constexpr auto kLowest = static_cast<double>(std::numeric_limits<To>::lowest());
  constexpr double kHighest = std::is_same_v<To, std::int64_t> ? kInt64.highest
                              : std::is_same_v<To, std::uint64_t>
                                  ? kUInt64.highest
                                  : static_cast<double>(std::numeric_limits<To>::max());
  for (std::int64_t i = 0; i < count; ++i) {
    auto value = static_cast<double>(from[i]);
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
      value = truncates ? std::trunc(value) : std::nearbyint(value);
    }
    const bool isExact =
        std::is_floating_point_v<From> || (std::abs(value) <= 0x1p53 && static_cast<From>(value) == from[i]);
    const bool fits =
        (value >= kLowest && value <= kHighest) || (std::is_floating_point_v<To> && !std::isfinite(value));
    if (!isExact) {
      throw Error("it has integers beyond 2^53, which would lose digits");
    }
    if (!fits) {
      throw Error("it has the value " + FormatNumber(static_cast<double>(from[i])) + ", which does not fit " +
                  TypeName(type));
    }
    to[i] = static_cast<To>(value);
  }
}

} // namespace

const char* TypeName(SampleType type) {
  if (IsWideInteger(type)) {
    return type == SampleType::Int64 ? "int64" : "uint64";
  }
  return TypeName(static_cast<PixelType>(type));
}

std::size_t SampleBytes(SampleType type) {
  return VisitSampleType(type, [](auto zero) { return sizeof zero; });
}

SampleSummary MeasureSamples(SampleType type, const std::byte* samples, std::int64_t count) {
  const SampleSummary none{HUGE_VAL, -HUGE_VAL, 0, 0};
  std::vector<SampleSummary> runs(DivideUp(count, kRunSamples), none);
  VisitSampleType(type, [&](auto zero) {
    const auto* values = reinterpret_cast<const decltype(zero)*>(samples);
    ForEachRun(count, [&](std::int64_t run, std::int64_t first, std::int64_t end) {
      SampleSummary part = none;
      for (std::int64_t i = first; i < end; ++i) {
        const auto value = static_cast<double>(values[i]);
        if (std::isfinite(value)) {
          part = {std::min(part.least, value), std::max(part.greatest, value), part.mean + value,
                  part.nonFinite};
        } else {
          ++part.nonFinite;
        }
      }
      runs[run] = part;
    });
  });
  SampleSummary all = none;
  for (const SampleSummary& run : runs) {
    all = {std::min(all.least, run.least), std::max(all.greatest, run.greatest), all.mean + run.mean,
           all.nonFinite + run.nonFinite};
  }
  all.mean /= static_cast<double>(count - all.nonFinite);
  return all.nonFinite < count ? all : SampleSummary{NAN, NAN, NAN, count};
}

void ConvertSamples(SampleType fromType, const std::byte* from, std::int64_t count, SampleType toType,
                    std::byte* to, bool truncates) {
  ForEachRun(count, [&](std::int64_t, std::int64_t first, std::int64_t end) {
    VisitSampleType(fromType, [&](auto fromZero) {
      VisitSampleType(toType, [&](auto toZero) {
        ConvertRun(reinterpret_cast<const decltype(fromZero)*>(from) + first,
                   reinterpret_cast<decltype(toZero)*>(to) + first, end - first, truncates, toType);
      });
    });
  });
}

void SwapBytes(SampleType type, std::byte* samples, std::int64_t count) {
  VisitSampleType(type, [&](auto zero) {
    constexpr std::size_t kBytes = sizeof zero;
    ForEachRun(count, [&](std::int64_t, std::int64_t first, std::int64_t end) {
      for (std::byte* sample = samples + first * kBytes; first < end; ++first, sample += kBytes) {
        std::reverse(sample, sample + kBytes);
      }
    });
  });
}

} // namespace voxa::detail
