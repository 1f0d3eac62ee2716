#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "voxa/detail/PixelType.h"

/// The keys of KeyRanges. histogram.cl has the same.
namespace voxa::detail {

template <typename Pixel>
using Key = std::conditional_t<sizeof(Pixel) == 8, std::uint64_t, std::uint32_t>;

template <typename Pixel>
inline constexpr Key<Pixel> kSignBit = Key<Pixel>{1} << (8 * sizeof(Key<Pixel>) - 1);

/// Both zeros have one key.
template <typename Pixel>
Key<Pixel> KeyOf(Pixel value) {
  if constexpr (std::is_integral_v<Pixel>) {
    return static_cast<Key<Pixel>>(value) ^ (std::is_signed_v<Pixel> ? kSignBit<Pixel> : 0);
  } else {
    value += 0;
    Key<Pixel> bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits ^ (kSignBit<Pixel> | (0 - bits / kSignBit<Pixel>));
  }
}

template <typename Pixel>
Pixel ValueOf(Key<Pixel> key) {
  const Key<Pixel> flipped = std::is_integral_v<Pixel> ? (std::is_signed_v<Pixel> ? kSignBit<Pixel> : 0)
                                                       : kSignBit<Pixel> | (key / kSignBit<Pixel> - 1);
  key ^= flipped;
  Pixel value{};
  std::memcpy(&value, &key, sizeof value);
  return value;
}

/// Calls `visitor` with a zero of the type whose keys such pixels have.
template <typename Visitor>
decltype(auto) VisitKeyedType(PixelType type, const Visitor& visitor) {
  if (!Traits(type).isInteger) {
    return type == PixelType::Float32 ? visitor(float{}) : visitor(double{});
  }
  return type == PixelType::UInt32 ? visitor(std::uint32_t{}) : visitor(std::int32_t{});
}

} // namespace voxa::detail
