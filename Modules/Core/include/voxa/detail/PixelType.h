#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

namespace voxa::detail {

enum class PixelType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64 };

struct PixelTraits {
  const char* name; ///< As OpenCL C spells it.
  std::size_t bytes;
  bool isInteger;
  double lowest;
  double highest;
};

template <typename T>
constexpr PixelTraits MakePixelTraits(const char* name) {
  return {name, sizeof(T), std::is_integral_v<T>, std::numeric_limits<T>::lowest(),
          std::numeric_limits<T>::max()};
}

/// In the order of PixelType.
inline constexpr std::array<PixelTraits, 8> kPixelTraits = {
    MakePixelTraits<std::uint8_t>("uchar"),   MakePixelTraits<std::int8_t>("char"),
    MakePixelTraits<std::uint16_t>("ushort"), MakePixelTraits<std::int16_t>("short"),
    MakePixelTraits<std::uint32_t>("uint"),   MakePixelTraits<std::int32_t>("int"),
    MakePixelTraits<float>("float"),          MakePixelTraits<double>("double")};

constexpr const PixelTraits& Traits(PixelType type) {
  return kPixelTraits[static_cast<std::size_t>(type)];
}

constexpr double LargestMagnitude(PixelType type) {
  return Traits(type).highest > -Traits(type).lowest ? Traits(type).highest : -Traits(type).lowest;
}

/// Whether float holds each of the type's values exactly.
constexpr bool FitsFloat(PixelType type) {
  return Traits(type).bytes <= 2 || type == PixelType::Float32;
}

/// The accelerated type that has T's representation, if there is one.
template <typename T>
constexpr std::optional<PixelType> FindPixelType() {
  if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
    for (std::size_t i = 0; i < kPixelTraits.size(); ++i) {
      const PixelTraits& traits = kPixelTraits[i];
      if (traits.bytes == sizeof(T) && traits.isInteger == std::is_integral_v<T> &&
          (traits.lowest < 0) == std::is_signed_v<T>) {
        return static_cast<PixelType>(i);
      }
    }
  }
  return std::nullopt;
}

/// Calls `visitor` with a zero of the C++ type that `type` names.
template <typename Visitor>
decltype(auto) VisitPixelType(PixelType type, Visitor&& visitor) {
  switch (type) {
    case PixelType::UInt8:
      return visitor(std::uint8_t{});
    case PixelType::Int8:
      return visitor(std::int8_t{});
    case PixelType::UInt16:
      return visitor(std::uint16_t{});
    case PixelType::Int16:
      return visitor(std::int16_t{});
    case PixelType::UInt32:
      return visitor(std::uint32_t{});
    case PixelType::Int32:
      return visitor(std::int32_t{});
    case PixelType::Float32:
      return visitor(float{});
    case PixelType::Float64:
      break;
  }
  return visitor(double{});
}

/// Converts as stock ITK's static_cast does on x86-64, also where C++ leaves that undefined: a real value is
/// truncated to int32 (int64 for uint32), NaN and misfits become that type's lowest, and the result wraps.
template <typename To, typename From>
constexpr To ConvertPixel(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Wide = std::conditional_t<std::is_same_v<To, std::uint32_t>, std::int64_t, std::int32_t>;
    constexpr auto kLowest = static_cast<From>(std::numeric_limits<Wide>::lowest());
    const From aboveLowest = value > kLowest ? value : kLowest;
    return static_cast<To>(static_cast<Wide>(aboveLowest < -kLowest ? aboveLowest : kLowest));
  } else {
    return static_cast<To>(value);
  }
}

/// The value that a pixel of `type` holds after being assigned `value`.
inline double AsStored(double value, PixelType type) {
  return VisitPixelType(type, [=](auto zero) -> double { return ConvertPixel<decltype(zero)>(value); });
}

/// A pixel is `components` interleaved values.
struct PixelFormat {
  PixelType type = PixelType::Float32;
  int components = 1;

  constexpr std::size_t Bytes() const { return Traits(type).bytes * components; }
  constexpr bool operator==(const PixelFormat& other) const {
    return type == other.type && components == other.components;
  }
};

} // namespace voxa::detail
