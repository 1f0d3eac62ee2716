// Included by each file that Highway compiles once for each instruction set, and so once for each of those.

#if defined(VOXA_CPU_VECTORS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXA_CPU_VECTORS_H
#undef VOXA_CPU_VECTORS_H
#else
#define VOXA_CPU_VECTORS_H
#endif

#include <hwy/highway.h>

#include <limits>
#include <type_traits>

#include "Backends/CPU/Rows.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename Work>
using Tag = hn::CappedTag<Work, kVectorBytes / sizeof(Work)>;

template <typename Work, typename Vector>
HWY_INLINE auto IsFinite(Vector value) {
  return hn::Le(hn::Abs(value), hn::Set(Tag<Work>(), std::numeric_limits<Work>::max()));
}

/// A bit for each of 64 flags, which are 0 or 1. The first flag's is the lowest.
HWY_INLINE std::uint64_t WordOf(const std::uint8_t* flags) {
  const Tag<std::uint8_t> d;
  std::uint64_t word = 0;
  for (std::size_t first = 0; first < 64; first += hn::Lanes(d)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Eq(hn::LoadU(d, flags + first), hn::Set(d, 1)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    word |= bits << first;
  }
  return word;
}

} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

/// Ends such a file. It defines `name()`, which a header declares, to give the other arguments as compiled
/// for the instruction set at hand.
#define VOXA_EXPORT_ROWS(name, ...)                                        \
  namespace voxa::detail::cpu::HWY_NAMESPACE {                             \
  const auto* Get##name() {                                                \
    static const std::decay_t<decltype(name())> functions = {__VA_ARGS__}; \
    return &functions;                                                     \
  }                                                                        \
  }                                                                        \
  VOXA_DISPATCH_ROWS(name)

#undef VOXA_DISPATCH_ROWS
#if HWY_ONCE
#define VOXA_DISPATCH_ROWS(name)               \
  namespace voxa::detail::cpu {                \
  HWY_EXPORT(Get##name);                       \
  decltype(name()) name() {                    \
    return *HWY_DYNAMIC_DISPATCH(Get##name)(); \
  }                                            \
  }
#else
#define VOXA_DISPATCH_ROWS(name)
#endif

#endif
