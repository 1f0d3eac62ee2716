#pragma once

#include <cstddef>

#include "voxa/detail/PixelType.h"

/// Values in the types that callers keep them in, and work on dense runs of them.
namespace voxa::detail {

/// The types that files and arrays hold: those of PixelType, in its order, and two that no filter takes.
enum class SampleType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, UInt64, Int64 };

constexpr SampleType ToSampleType(PixelType type) {
  return static_cast<SampleType>(type);
}

constexpr bool IsWideInteger(SampleType type) {
  return type == SampleType::UInt64 || type == SampleType::Int64;
}

/// Calls `visitor` with a zero of the C++ type that `type` names.
template <typename Visitor>
decltype(auto) VisitSampleType(SampleType type, const Visitor& visitor) {
  if (IsWideInteger(type)) {
    return type == SampleType::Int64 ? visitor(std::int64_t{}) : visitor(std::uint64_t{});
  }
  return VisitPixelType(static_cast<PixelType>(type), visitor);
}

const char* TypeName(SampleType type);
std::size_t SampleBytes(SampleType type);

/// Of the finite samples. Both ends are NaN if there are none.
struct SampleSummary {
  double least;
  double greatest;
  double mean;
  std::int64_t nonFinite;
};

SampleSummary MeasureSamples(SampleType type, const std::byte* samples, std::int64_t count);

/// Rounds fractions, or truncates them as ITK does. Throws Error, with the value, if a sample does not fit.
void ConvertSamples(SampleType fromType, const std::byte* from, std::int64_t count, SampleType toType,
                    std::byte* to, bool truncates = false);

void SwapBytes(SampleType type, std::byte* samples, std::int64_t count);

} // namespace voxa::detail
