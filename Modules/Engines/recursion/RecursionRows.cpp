// Highway compiles this file once for each instruction set.

#include "Engines/recursion/RecursionRows.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/recursion/RecursionRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

/// Advances a one-pole section, and returns `sum` plus its response.
template <typename Work, typename Vector>
HWY_INLINE Vector Advance(const std::array<Work, 4>& section, Vector change, Vector& real, Vector& imaginary,
                          Vector sum) {
  const Tag<Work> d;
  const Vector poleReal = hn::Set(d, section[0]);
  const Vector poleImaginary = hn::Set(d, section[1]);
  const Vector newReal = hn::MulAdd(poleReal, real, hn::NegMulAdd(poleImaginary, imaginary, change));
  imaginary = hn::MulAdd(poleImaginary, real, hn::Mul(poleReal, imaginary));
  real = newReal;
  return hn::MulAdd(hn::Set(d, section[2]), real, hn::NegMulAdd(hn::Set(d, section[3]), imaginary, sum));
}

/// A state that decays across a flat background would end up subnormal for good, and that is very slow.
constexpr std::size_t kFlushInterval = 16;

template <typename Work, typename... Vectors>
HWY_INLINE void FlushTiny(Vectors&... states) {
  const auto tiny = hn::Set(Tag<Work>(), std::numeric_limits<Work>::min() * 4);
  ((states = hn::IfThenZeroElse(hn::Lt(hn::Abs(states), tiny), states)), ...);
}

/// Finds the two responses of one vector of columns, and returns whether they are all finite. With
/// `ConfinesNaN`, they are NaN near a pixel that is not finite and nowhere else.
template <bool ConfinesNaN, typename Work>
HWY_NOINLINE bool Sweep(const std::array<std::array<Work, 4>, 2> sections, Work nanReach, const Work* column,
                        std::size_t pitch, std::size_t length, Work* forwards, Work* backwards) {
  const Tag<Work> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto zero = hn::Zero(d);
  // `left` counts the pixels that are still to be NaN.
  const auto marked = [&](auto response, [[maybe_unused]] auto pixel, [[maybe_unused]] auto& left) HWY_ATTR {
    if constexpr (ConfinesNaN) {
      left = hn::IfThenElse(IsFinite<Work>(pixel), hn::Sub(left, hn::Set(d, 1)), hn::Set(d, nanReach + 1));
      return hn::IfThenElse(hn::Gt(left, zero), hn::Set(d, std::numeric_limits<Work>::quiet_NaN()), response);
    } else {
      return response;
    }
  };
  const auto change = [](auto pixel, auto previous) HWY_ATTR {
    const auto difference = hn::Sub(pixel, previous);
    return ConfinesNaN ? hn::IfThenElseZero(IsFinite<Work>(difference), difference) : difference;
  };

  // Both ways at once, since each step must wait for the one before.
  auto real0 = zero, imaginary0 = zero, real1 = zero, imaginary1 = zero, leftForwards = zero;
  auto real2 = zero, imaginary2 = zero, real3 = zero, imaginary3 = zero, leftBackwards = zero;
  auto before = hn::LoadU(d, column);
  auto after = hn::LoadU(d, column + (length - 1) * pitch);
  for (std::size_t i = 0, j = length - 1; i < length;) {
    FlushTiny<Work>(real0, imaginary0, real1, imaginary1, real2, imaginary2, real3, imaginary3);
    for (const std::size_t end = std::min(i + kFlushInterval, length); i < end; ++i, --j) {
      const auto rise = change(hn::LoadU(d, column + i * pitch), before);
      const auto fall = change(hn::LoadU(d, column + j * pitch), after);
      before = hn::LoadU(d, column + i * pitch);
      after = hn::LoadU(d, column + j * pitch);
      const auto forward = Advance(sections[0], rise, real0, imaginary0, zero);
      const auto backward = Advance(sections[0], fall, real2, imaginary2, zero);
      hn::StoreU(marked(Advance(sections[1], rise, real1, imaginary1, forward), before, leftForwards), d,
                 forwards + i * lanes);
      hn::StoreU(marked(Advance(sections[1], fall, real3, imaginary3, backward), after, leftBackwards), d,
                 backwards + j * lanes);
    }
  }
  return hn::AllTrue(d, IsFinite<Work>(real0));
}

template <typename Work>
void Recurse(const Recursion& recursion, Work* first, std::size_t pitch, std::size_t length,
             std::size_t count, Work* scratch) {
  const Tag<Work> d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<std::array<Work, 4>, 2> sections{};
  for (std::size_t i = 0; i < 2; ++i) {
    sections[i] = {Work(recursion.poles[i].real()), Work(recursion.poles[i].imag()),
                   Work(recursion.weights[i].real()), Work(recursion.weights[i].imag())};
  }
  const auto flatResponse = hn::Set(d, Work(recursion.flatResponse));
  const auto sign = hn::Set(d, Work(recursion.sign));
  const auto gain = hn::Set(d, Work(recursion.gain));
  Work* forwards = scratch;
  Work* backwards = scratch + length * lanes;

  bool wasFinite = true; // NaN comes in patches, so the last columns tell which sweep is worth trying.
  for (Work* column = first; column < first + count; column += lanes) {
    wasFinite = (wasFinite && Sweep<false>(sections, Work{}, column, pitch, length, forwards, backwards)) ||
                !recursion.nanReach;
    if (!wasFinite) {
      Sweep<true>(sections, Work(*recursion.nanReach), column, pitch, length, forwards, backwards);
    }
    for (std::size_t i = 0; i < length; ++i) {
      const auto both =
          hn::MulAdd(sign, hn::LoadU(d, backwards + i * lanes), hn::LoadU(d, forwards + i * lanes));
      const auto result = hn::MulAdd(flatResponse, hn::LoadU(d, column + i * pitch), both);
      hn::StoreU(hn::Mul(result, gain), d, column + i * pitch);
    }
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(RecursionRows, Recurse<float>, Recurse<double>)
