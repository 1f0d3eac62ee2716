// Highway compiles this file once for each instruction set.

#include "Engines/expression/FormulaRows.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/expression/FormulaRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include <hwy/contrib/math/math-inl.h>

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

using Kind = Formula::Kind;

/// The processor does not read far enough ahead by itself, since the loads come in bursts.
template <typename Work>
constexpr std::size_t kAhead = 2048 / sizeof(Work);

template <typename Work, typename Vector>
HWY_INLINE auto IsAtMost(Vector a, Vector b) {
  if constexpr (std::is_integral_v<Work>) {
    return hn::Not(hn::Gt(a, b));
  } else {
    return hn::Le(a, b);
  }
}

template <Kind Test, typename Work, typename Vector>
HWY_INLINE auto Passes(Vector a, Vector b, Vector c) {
  if constexpr (Test == Kind::IsLess) {
    return hn::Lt(a, b);
  } else if constexpr (Test == Kind::IsGreater) {
    return hn::Gt(a, b);
  } else if constexpr (Test == Kind::IsOutside) {
    return hn::Not(hn::And(IsAtMost<Work>(b, a), IsAtMost<Work>(a, c)));
  } else if constexpr (Test == Kind::IsEqual) {
    return hn::Eq(a, b);
  } else if constexpr (Test == Kind::IsAtMost) {
    return IsAtMost<Work>(a, b);
  } else {
    return IsFinite<Work>(a);
  }
}

/// Highway's exponential and logarithm take only finite numbers whose result is finite.
template <Kind Function, typename Work, typename Vector>
HWY_INLINE Vector ComputeReal(Vector a) {
  const Tag<Work> d;
  if constexpr (Function == Kind::Floor) {
    return hn::Floor(a);
  } else if constexpr (Function == Kind::Nearest) {
    return hn::Round(a);
  } else if constexpr (Function == Kind::Sqrt) {
    return hn::Sqrt(a);
  } else if constexpr (Function == Kind::Exp) {
    const auto limit = hn::Set(d, std::is_same_v<Work, float> ? 103 : 1000);
    const auto bounded =
        hn::IfThenElseZero(hn::Eq(a, a), hn::Max(hn::Min(a, limit), hn::Neg(hn::Add(limit, limit))));
    return hn::IfThenElse(hn::Eq(a, a), hn::Exp(d, bounded), a);
  } else {
    const auto infinity = hn::Set(d, std::numeric_limits<Work>::infinity());
    const auto nan = hn::Set(d, std::numeric_limits<Work>::quiet_NaN());
    const auto special = hn::IfThenElse(hn::Eq(a, hn::Zero(d)), hn::Neg(infinity),
                                        hn::IfThenElse(hn::Eq(a, infinity), a, nan));
    const auto isUsual = hn::And(hn::Gt(a, hn::Zero(d)), hn::Lt(a, infinity));
    return hn::IfThenElse(isUsual, hn::Log(d, hn::IfThenElse(isUsual, a, hn::Set(d, 1))), special);
  }
}

template <Kind Operation, typename Work, typename Vector>
HWY_INLINE Vector Compute(Vector a, Vector b, Vector c) {
  const Tag<Work> d;
  if constexpr (Operation == Kind::Add) {
    return hn::Add(a, b);
  } else if constexpr (Operation == Kind::Subtract) {
    return hn::Sub(a, b);
  } else if constexpr (Operation == Kind::Multiply) {
    return hn::Mul(a, b);
  } else if constexpr (Operation == Kind::Divide) {
    return hn::Div(a, b);
  } else if constexpr (Operation == Kind::Minimum || Operation == Kind::Maximum) {
    const auto isBeyond = Operation == Kind::Minimum ? hn::Lt(a, b) : hn::Gt(a, b);
    return hn::IfThenElse(hn::Or(isBeyond, hn::Not(hn::Eq(a, a))), a, b);
  } else if constexpr (Operation == Kind::And) {
    return hn::And(a, b);
  } else if constexpr (Operation == Kind::Or) {
    return hn::Or(a, b);
  } else if constexpr (Operation == Kind::Xor) {
    return hn::Xor(a, b);
  } else if constexpr (Operation == Kind::Clamp) {
    return hn::IfThenElse(hn::Lt(a, b), b, hn::IfThenElse(hn::Gt(a, c), c, a));
  } else if constexpr (Operation == Kind::Round) {
    return Compute<Kind::Clamp, Work>(hn::IfThenElseZero(hn::Eq(a, a), hn::Round(a)), b, c);
  } else if constexpr (Operation == Kind::Select) {
    return hn::IfThenElse(hn::Eq(a, hn::Zero(d)), c, b);
  } else if constexpr (Operation == Kind::Abs && std::is_unsigned_v<Work>) {
    return a;
  } else if constexpr (Operation == Kind::Abs) {
    return hn::Abs(a);
  } else if constexpr (Operation > Kind::Abs) {
    return ComputeReal<Operation, Work>(a);
  } else {
    return hn::IfThenElseZero(Passes<Operation, Work>(a, b, c), hn::Set(d, 1));
  }
}

template <Kind Operation, typename Work>
void ApplyAs(const Operands<Work>& operands, std::size_t count, Work* out) {
  const Tag<Work> d;
  const Operands<Work> own = operands; // A store cannot change these.
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto at = [&](const Operand<Work>& operand) HWY_ATTR {
      if (operand.row == nullptr) {
        return hn::Set(d, operand.constant);
      }
      hwy::Prefetch(operand.row + i + kAhead<Work>);
      return hn::LoadU(d, operand.row + i);
    };
    hwy::Prefetch(out + i + kAhead<Work>);
    hn::StoreU(Compute<Operation, Work>(at(own[0]), at(own[1]), at(own[2])), d, out + i);
  }
}

/// For what Highway has no instruction or function for.
template <Kind Operation, typename Work>
void ApplyOneByOne(const Operands<Work>& operands, std::size_t count, Work* out) {
  const Operands<Work> own = operands;
  for (std::size_t i = 0; i < count; ++i) {
    const Work a = own[0].row != nullptr ? own[0].row[i] : own[0].constant;
    [[maybe_unused]] const Work b = own[1].row != nullptr ? own[1].row[i] : own[1].constant;
    if constexpr (Operation == Kind::Divide) {
      out[i] = ConvertPixel<Work>(static_cast<double>(a) / (b == 0 ? 1 : b)); // Exact for 32-bit integers.
    } else if constexpr (Operation == Kind::Multiply) {
      out[i] = static_cast<Work>(a * b);
    } else if constexpr (Operation == Kind::Power) {
      out[i] = std::pow(a, b);
    } else {
      out[i] = Operation == Kind::Sin ? std::sin(a) : std::cos(a);
    }
  }
}

template <typename Work>
using Applier = void (*)(const Operands<Work>&, std::size_t, Work*);

/// Null where the kind reads no terms, or does not take this type.
template <Kind Operation, typename Work>
constexpr Applier<Work> ApplierOf() {
  constexpr bool kIsForReals =
      Operation > Kind::Abs || Operation == Kind::Round || Operation == Kind::IsFinite;
  constexpr bool kIsForIntegers = Operation >= Kind::And && Operation <= Kind::Xor;
  if constexpr (Operation < Kind::Add || (std::is_integral_v<Work> ? kIsForReals : kIsForIntegers)) {
    return nullptr;
  } else if constexpr (Operation >= Kind::Power || (Operation == Kind::Divide && std::is_integral_v<Work>) ||
                       (Operation == Kind::Multiply && sizeof(Work) == 1)) {
    return ApplyOneByOne<Operation, Work>;
  } else {
    return ApplyAs<Operation, Work>;
  }
}

template <typename Work, std::size_t... Kinds>
constexpr std::array<Applier<Work>, sizeof...(Kinds)> AppliersOf(std::index_sequence<Kinds...> /*kinds*/) {
  return {ApplierOf<static_cast<Kind>(Kinds), Work>()...};
}

template <typename Work>
void Apply(Kind kind, const Operands<Work>& operands, std::size_t count, Work* out) {
  static constexpr auto kAppliers = AppliersOf<Work>(std::make_index_sequence<Formula::kKinds.size()>());
  kAppliers[static_cast<std::size_t>(kind)](operands, count, out);
}

/// Applies the term if it is of this kind. Only the first `left` lanes of each vector are pixels.
template <Kind Operation, typename Work, typename... Vectors>
HWY_INLINE bool ApplyIfItIs(const UnaryTerm<Work>& term, std::size_t left, Vectors&... values) {
  if (term.kind != Operation) {
    return false;
  }
  const Tag<Work> d;
  const auto b = hn::Set(d, term.second);
  const auto c = hn::Set(d, term.third);
  if constexpr (Operation >= Kind::IsLess) {
    if (term.count != nullptr) {
      // Mostly no pixel passes, and finding that out is quicker than counting.
      auto any = hn::FirstN(d, 0);
      ((any = hn::Or(any, Passes<Operation, Work>(values, b, c))), ...);
      if (!hn::AllFalse(d, any)) {
        *term.count +=
            (hn::CountTrue(d, hn::And(hn::FirstN(d, left), Passes<Operation, Work>(values, b, c))) + ...);
      }
      return true;
    }
  }
  ((values = Compute<Operation, Work>(values, b, c)), ...);
  return true;
}

/// Takes as many vectors as it is given values through all the terms.
template <typename Work, typename... Vectors>
HWY_INLINE void ApplyToVectors(const std::vector<UnaryTerm<Work>>& terms, const Work* in, std::size_t left,
                               Work* out, Vectors... values) {
  const Tag<Work> d;
  ((values = hn::LoadU(d, in), hwy::Prefetch(in + kAhead<Work>), in += hn::Lanes(d)), ...);
  for (const UnaryTerm<Work>& term : terms) {
    ApplyIfItIs<Kind::Add>(term, left, values...) || ApplyIfItIs<Kind::Multiply>(term, left, values...) ||
        ApplyIfItIs<Kind::Clamp>(term, left, values...) || ApplyIfItIs<Kind::Round>(term, left, values...) ||
        ApplyIfItIs<Kind::Select>(term, left, values...) ||
        ApplyIfItIs<Kind::IsLess>(term, left, values...) ||
        ApplyIfItIs<Kind::IsGreater>(term, left, values...) ||
        ApplyIfItIs<Kind::IsOutside>(term, left, values...) ||
        ApplyIfItIs<Kind::IsFinite>(term, left, values...);
  }
  ((hn::StoreU(values, d, out), out += hn::Lanes(d)), ...);
}

template <typename Work>
void ApplyInTurn(const std::vector<UnaryTerm<Work>>& terms, const Work* in, std::size_t count, Work* out) {
  const std::size_t lanes = hn::Lanes(Tag<Work>());
  const auto zero = hn::Zero(Tag<Work>());
  std::size_t i = 0;
  for (; i + 8 * lanes <= count; i += 8 * lanes) {
    ApplyToVectors(terms, in + i, lanes, out + i, zero, zero, zero, zero, zero, zero, zero, zero);
  }
  for (; i < count; i += lanes) {
    ApplyToVectors(terms, in + i, std::min(lanes, count - i), out + i, zero);
  }
}

template <typename Pixel, typename Work>
void SquareGradientsOf(const std::array<const std::byte*, 6>& pairs, std::array<Work, 3> scales,
                       std::size_t count, Work* HWY_RESTRICT out) {
  std::array<const Pixel*, 6> rows{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = reinterpret_cast<const Pixel*>(pairs[i]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Work x = Work(rows[1][i] - rows[0][i]) * scales[0];
    const Work y = Work(rows[3][i] - rows[2][i]) * scales[1];
    const Work z = Work(rows[5][i] - rows[4][i]) * scales[2];
    out[i] = x * x + y * y + z * z;
  }
}

template <typename Work>
void SquareGradients(PixelType type, const std::array<const std::byte*, 6>& pairs,
                     const std::array<Work, 3>& scales, std::size_t count, Work* out) {
  (type == PixelType::Float32 ? SquareGradientsOf<float, Work>
                              : SquareGradientsOf<double, Work>)(pairs, scales, count, out);
}

template <typename Work>
Work Sum(const Work* row, std::size_t count) {
  constexpr std::size_t kPartials = 32;
  std::array<Work, kPartials> partials{};
  std::size_t first = 0;
  for (; first + kPartials <= count; first += kPartials) {
    for (std::size_t i = 0; i < kPartials; ++i) {
      partials[i] += row[first + i];
    }
  }
  for (std::size_t i = 0; first + i < count; ++i) {
    partials[i] += row[first + i];
  }
#pragma GCC unroll 5
  for (std::size_t half = kPartials / 2; half > 0; half /= 2) {
    for (std::size_t i = 0; i < half; ++i) {
      partials[i] += partials[half + i];
    }
  }
  return partials[0];
}

template <typename Work>
constexpr FormulaSteps<Work> kFormulaSteps = {Apply<Work>, ApplyInTurn<Work>, SquareGradients<Work>,
                                              Sum<Work>};

template <typename Work>
constexpr FormulaSteps<Work> kIntegerSteps = {Apply<Work>, nullptr, nullptr, nullptr};

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(FormulaRows, kFormulaSteps<float>, kFormulaSteps<double>, kIntegerSteps<std::int32_t>,
                 kIntegerSteps<std::uint32_t>, kIntegerSteps<std::uint8_t>, kIntegerSteps<std::int16_t>,
                 kIntegerSteps<std::uint16_t>)
