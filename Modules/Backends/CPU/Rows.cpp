// Highway compiles this file once for each instruction set.

#include "Backends/CPU/Rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "Backends/CPU/CpuBackend.h"
#include "voxa/detail/Error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Backends/CPU/Rows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

// Conversions are plain loops, which the compiler vectorises for the instruction set at hand.

template <typename Pixel, typename Work>
void LoadAs(const std::byte* pixels, std::size_t count, [[maybe_unused]] Work scale, Work* HWY_RESTRICT row) {
  const auto* HWY_RESTRICT values = reinterpret_cast<const Pixel*>(pixels);
  for (std::size_t i = 0; i < count; ++i) {
    row[i] = ConvertPixel<Work>(values[i]);
    if constexpr (std::is_floating_point_v<Work>) {
      row[i] *= scale;
    }
  }
}

template <typename Pixel, int Components, typename Work>
void Interleave(const Work* const* rows, std::size_t count, Pixel* HWY_RESTRICT values) {
  std::array<const Work*, Components> parts{};
  for (int c = 0; c < Components; ++c) {
    parts[c] = rows[c];
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < Components; ++c) {
      values[i * Components + c] = ConvertPixel<Pixel>(parts[c][i]);
    }
  }
}

template <typename Pixel, typename Work>
void StoreAs(const Work* const* rows, std::size_t count, int components, std::byte* pixels) {
  auto* values = reinterpret_cast<Pixel*>(pixels);
  if (components == 1) {
    return Interleave<Pixel, 1>(rows, count, values);
  }
  if constexpr (std::is_floating_point_v<Pixel> && std::is_floating_point_v<Work>) {
    if (components == 2) {
      return Interleave<Pixel, 2>(rows, count, values);
    }
    if (components == 3) {
      return Interleave<Pixel, 3>(rows, count, values);
    }
    if (components == 6) {
      return Interleave<Pixel, 6>(rows, count, values);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < components; ++c) {
      *values++ = ConvertPixel<Pixel>(rows[c][i]);
    }
  }
}

template <typename Pixel, typename Work>
void RoundAs(const Work* row, std::size_t count, std::byte* pixels) {
  if constexpr (sizeof(Pixel) <= 2) {
    constexpr float kLowest = std::numeric_limits<Pixel>::lowest();
    constexpr float kHighest = std::numeric_limits<Pixel>::max();
    constexpr float kWholeBits = 0x1.8p23F; // A sum with it has no bits left for a fraction.
    auto* HWY_RESTRICT values = reinterpret_cast<Pixel*>(pixels);
    for (std::size_t i = 0; i < count; ++i) {
      const auto value = static_cast<float>(row[i]);
      const float within = std::min(std::max(std::isnan(value) ? 0 : value, kLowest), kHighest);
      values[i] = static_cast<Pixel>(static_cast<std::int32_t>(within + kWholeBits - kWholeBits));
    }
  }
}

template <typename Pixel, typename Work>
void ConvertAs(Work* row, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    row[i] = static_cast<Work>(ConvertPixel<Pixel>(row[i]));
  }
}

template <typename Work>
void Load(const std::byte* pixels, PixelType type, std::size_t count, Work scale, Work* row) {
  VisitPixelType(type, [](auto zero) { return &LoadAs<decltype(zero), Work>; })(pixels, count, scale, row);
}

template <typename Work>
void Store(const Work* const* rows, std::size_t count, PixelFormat format, std::byte* pixels) {
  const auto store = VisitPixelType(format.type, [](auto zero) { return &StoreAs<decltype(zero), Work>; });
  store(rows, count, format.components, pixels);
}

template <typename Work>
void Round(const Work* row, std::size_t count, PixelType type, std::byte* pixels) {
  VisitPixelType(type, [](auto zero) { return &RoundAs<decltype(zero), Work>; })(row, count, pixels);
}

void Stream(const std::byte* from, std::size_t bytes, std::byte* to) {
  const Tag<std::uint32_t> d;
  const std::size_t intoLine = reinterpret_cast<std::uintptr_t>(to) % kCacheLineBytes;
  const std::size_t begin = std::min((kCacheLineBytes - intoLine) % kCacheLineBytes, bytes);
  const std::size_t end = begin + (bytes - begin) / kCacheLineBytes * kCacheLineBytes;
  std::copy_n(from, begin, to);
  for (std::size_t i = begin; i < end; i += sizeof(std::uint32_t) * hn::Lanes(d)) {
    hn::Stream(hn::LoadU(d, reinterpret_cast<const std::uint32_t*>(from + i)), d,
               reinterpret_cast<std::uint32_t*>(to + i));
  }
  std::copy(from + end, from + bytes, to + end);
}

template <typename Work>
HWY_INLINE void TransposeFourByFour(const Work* from, std::size_t fromPitch, Work* to, std::size_t toPitch) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<Work, float>) {
    const hn::Full128<float> d;
    const auto row = [&](std::size_t i) { return hn::LoadU(d, from + i * fromPitch); };
    const auto evenLower = hn::InterleaveLower(d, row(0), row(2));
    const auto evenUpper = hn::InterleaveUpper(d, row(0), row(2));
    const auto oddLower = hn::InterleaveLower(d, row(1), row(3));
    const auto oddUpper = hn::InterleaveUpper(d, row(1), row(3));
    hn::StoreU(hn::InterleaveLower(d, evenLower, oddLower), d, to);
    hn::StoreU(hn::InterleaveUpper(d, evenLower, oddLower), d, to + toPitch);
    hn::StoreU(hn::InterleaveLower(d, evenUpper, oddUpper), d, to + 2 * toPitch);
    hn::StoreU(hn::InterleaveUpper(d, evenUpper, oddUpper), d, to + 3 * toPitch);
    return;
  }
#endif
  for (std::size_t i = 0; i < 16; ++i) {
    to[i / 4 * toPitch + i % 4] = from[i % 4 * fromPitch + i / 4];
  }
}

template <typename Work>
void Transpose(const Work* from, std::size_t fromPitch, std::size_t rows, std::size_t columns, Work* to,
               std::size_t toPitch) {
  constexpr std::size_t kBlock = 16; // Whole cache lines on both sides.
  for (std::size_t top = 0; top < rows; top += kBlock) {
    for (std::size_t column = 0; column < columns; column += 4) {
      for (std::size_t row = top; row < std::min(top + kBlock, rows); row += 4) {
        TransposeFourByFour(from + row * fromPitch + column, fromPitch, to + column * toPitch + row, toPitch);
      }
    }
  }
}

template <typename Work>
void Convert(Work* row, std::size_t count, PixelType type) {
  VisitPixelType(type, [](auto zero) { return &ConvertAs<decltype(zero), Work>; })(row, count);
}

/// Double rounds the product first, as stock ITK does.
template <bool Weighted, typename Work, typename Vector>
HWY_INLINE Vector AddTap(Vector sum, const Work* values, Vector weight) {
  const Vector value = hn::LoadU(Tag<Work>(), values);
  if constexpr (!Weighted) {
    return hn::Add(sum, value);
  } else if constexpr (std::is_same_v<Work, float>) {
    return hn::MulAdd(weight, value, sum);
  } else {
    return hn::Add(sum, hn::Mul(weight, value));
  }
}

/// Sums as many vectors from `first` on as it is given zeros. Independent sums hide the latency of additions.
template <bool Weighted, typename Work, typename... Vectors>
HWY_INLINE void SumVectors(const Work* const* rows, const Work* weights, std::size_t taps, std::size_t first,
                           Work* out, Vectors... sums) {
  const Tag<Work> d;
  for (std::size_t tap = 0; tap < taps; ++tap) {
    const auto weight = hn::Set(d, Weighted ? weights[tap] : 1);
    const Work* values = rows[tap] + first;
    ((sums = AddTap<Weighted>(sums, values, weight), values += hn::Lanes(d)), ...);
  }
  ((hn::StoreU(sums, d, out + first), first += hn::Lanes(d)), ...);
}

template <bool Weighted, typename Work>
void SumRows(const Work* const* rows, const Work* weights, std::size_t taps, std::size_t count, Work* out) {
  const Tag<Work> d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t i = 0;
  const auto zero = hn::Zero(d);
  for (; i + 7 * lanes < count; i += 8 * lanes) {
    SumVectors<Weighted>(rows, weights, taps, i, out, zero, zero, zero, zero, zero, zero, zero, zero);
  }
  if (i + 3 * lanes < count) {
    SumVectors<Weighted>(rows, weights, taps, i, out, zero, zero, zero, zero);
    i += 4 * lanes;
  }
  if (i + lanes < count) {
    SumVectors<Weighted>(rows, weights, taps, i, out, zero, zero);
    i += 2 * lanes;
  }
  if (i < count) {
    SumVectors<Weighted>(rows, weights, taps, i, out, zero);
  }
}

template <typename Work>
void Sum(const Work* const* rows, const Work* weights, std::size_t taps, std::size_t count, Work* out) {
  (weights != nullptr ? SumRows<true, Work> : SumRows<false, Work>)(rows, weights, taps, count, out);
}

template <typename Work>
void Divide(Work* row, const Work* divisors, std::size_t count) {
  const Tag<Work> d;
  const auto highest = hn::Set(d, std::numeric_limits<Work>::max());
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto sum = hn::LoadU(d, row + i);
    const auto quotient = hn::Div(sum, hn::LoadU(d, divisors + i));
    const auto bounded = hn::Min(hn::Max(quotient, hn::Neg(highest)), highest);
    hn::StoreU(hn::IfThenElse(hn::Le(hn::Abs(sum), highest), bounded, sum), d, row + i);
  }
}

template <typename Work>
void Norm(const Work* const* rows, std::size_t parts, bool rescale, std::size_t count, Work* out) {
  const Tag<Work> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    auto scale = hn::Set(d, 1);
    auto unscale = scale;
    if (rescale && std::is_same_v<Work, float>) {
      auto largest = hn::Zero(d);
      for (std::size_t part = 0; part < parts; ++part) {
        largest = hn::Max(largest, hn::Abs(hn::LoadU(d, rows[part] + i)));
      }
      const auto isHuge = hn::Gt(largest, hn::Set(d, 0x1p40F));
      const auto isTiny = hn::Lt(largest, hn::Set(d, 0x1p-40F));
      const auto down = hn::Set(d, 0x1p-90F);
      const auto up = hn::Set(d, 0x1p90F);
      scale = hn::IfThenElse(isHuge, down, hn::IfThenElse(isTiny, up, scale));
      unscale = hn::IfThenElse(isHuge, up, hn::IfThenElse(isTiny, down, unscale));
    }
    auto squares = hn::Zero(d);
    for (std::size_t part = 0; part < parts; ++part) {
      const auto value = hn::Mul(hn::LoadU(d, rows[part] + i), scale);
      squares = hn::Add(squares, hn::Mul(value, value));
    }
    hn::StoreU(hn::Mul(hn::Sqrt(squares), unscale), d, out + i);
  }
}

template <typename Work>
constexpr RowFunctions<Work> kFunctions = {Load<Work>,    Store<Work>, Round<Work>,  Transpose<Work>,
                                           Convert<Work>, Sum<Work>,   Divide<Work>, Norm<Work>};

template <typename Work>
constexpr RowFunctions<Work> kIntegerFunctions = {Load<Work>, Store<Work>, nullptr, nullptr,
                                                  nullptr,    nullptr,     nullptr, nullptr};

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(CurrentRowLibrary, hwy::TargetName(HWY_TARGET),
                 {kFunctions<float>, kFunctions<double>, kIntegerFunctions<std::int32_t>,
                  kIntegerFunctions<std::uint32_t>, kIntegerFunctions<std::uint8_t>,
                  kIntegerFunctions<std::int16_t>, kIntegerFunctions<std::uint16_t>},
                 Stream)

#if HWY_ONCE
namespace voxa::detail::cpu {

std::vector<std::string> InstructionSets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.emplace_back(hwy::TargetName(target));
  }
  return names;
}

void ForceInstructionSet(const std::string& name) {
  hwy::SetSupportedTargetsForTest(0);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name == hwy::TargetName(target)) {
      return hwy::SetSupportedTargetsForTest(target);
    }
  }
  if (!name.empty()) {
    throw Error("this CPU or build lacks the instruction set " + name);
  }
}

} // namespace voxa::detail::cpu
#endif
