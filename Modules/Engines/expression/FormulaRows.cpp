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

/// Whether Min and Max give their second operand where the two are equal or either is NaN.
constexpr bool kExtremesKeepSecond = HWY_TARGET <= HWY_SSSE3;

/// The bounds must be in order.
template <typename Work, typename Vector>
HWY_INLINE Vector ClampTo(const UnaryTerm<Work>& bounds, Vector value) {
  const Vector lower = hn::Set(Tag<Work>(), bounds.second);
  const Vector upper = hn::Set(Tag<Work>(), bounds.third);
  return kExtremesKeepSecond ? hn::Min(upper, hn::Max(lower, value))
                             : Compute<Kind::Clamp, Work>(value, lower, upper);
}

/// A unary term in a chain. A test gives a mask, unless it `IsCounted`.
template <typename Work, Kind Operation, bool IsCounted = false>
class Link {
public:
  static constexpr std::size_t kTerms = 1;

  static bool Fits(const UnaryTerm<Work>* term) {
    return term->kind == Operation && (term->count != nullptr) == IsCounted &&
           (Operation != Kind::Clamp || term->second <= term->third);
  }

  explicit Link(const UnaryTerm<Work>* term) : m_Term(*term) {}

  /// Only the first `pixels` lanes count.
  template <typename Operand>
  HWY_INLINE auto operator()(Operand a, std::size_t pixels) const {
    const Tag<Work> d;
    const auto b = hn::Set(d, m_Term.second);
    const auto c = hn::Set(d, m_Term.third);
    if constexpr (IsCounted) {
      // Mostly no pixel passes, and finding that out is quicker than counting.
      if (const auto passes = Passes<Operation, Work>(a, b, c); HWY_UNLIKELY(!hn::AllFalse(d, passes))) {
        *m_Term.count += hn::CountTrue(d, hn::And(hn::FirstN(d, pixels), passes));
      }
      return a;
    } else if constexpr (Operation >= Kind::IsLess) {
      return Passes<Operation, Work>(a, b, c);
    } else if constexpr (Operation == Kind::Select) {
      return hn::IfThenElse(a, b, c);
    } else if constexpr (Operation == Kind::Clamp) {
      return ClampTo(m_Term, a);
    } else {
      return Compute<Operation, Work>(a, b, c);
    }
  }

private:
  UnaryTerm<Work> m_Term;
};

/// Counts the pixels below one bound and above another, and clamps to those bounds.
template <typename Work>
class CountingClamp {
public:
  using Below = Link<Work, Kind::IsLess, true>;
  using Above = Link<Work, Kind::IsGreater, true>;
  static constexpr std::size_t kTerms = 3;

  static bool Fits(const UnaryTerm<Work>* terms) {
    return Below::Fits(terms) && Above::Fits(terms + 1) && Link<Work, Kind::Clamp>::Fits(terms + 2) &&
           terms[0].second == terms[2].second && terms[1].second == terms[2].third;
  }

  explicit CountingClamp(const UnaryTerm<Work>* terms) : m_Terms(terms), m_Bounds(terms[2]) {}

  template <typename Vector>
  HWY_INLINE Vector operator()(Vector value, std::size_t pixels) const {
    const Vector clamped = ClampTo(m_Bounds, value);
    if (HWY_UNLIKELY(!hn::AllTrue(Tag<Work>(), hn::Eq(clamped, value)))) {
      Below{m_Terms}(value, pixels);
      Above{m_Terms + 1}(value, pixels);
    }
    return clamped;
  }

private:
  const UnaryTerm<Work>* m_Terms;
  UnaryTerm<Work> m_Bounds;
};

template <typename Value, typename First, typename... Others>
HWY_INLINE auto Through(Value value, std::size_t pixels, const First& first, const Others&... others) {
  if constexpr (sizeof...(others) == 0) {
    return first(value, pixels);
  } else {
    return Through(first(value, pixels), pixels, others...);
  }
}

template <typename Work, typename... Links>
HWY_NOINLINE void RunChain(const Work* in, std::size_t count, Work* out, const Links... links) {
  const Tag<Work> d;
  const std::size_t lanes = hn::Lanes(d);
  // Several loads come before their stores, since a load waits for a store at the same place in another page.
  constexpr std::size_t kVectors = 4;
  std::size_t i = 0;
  for (; i + kVectors * lanes <= count; i += kVectors * lanes) {
    for (std::size_t line = 0; line < kVectors * lanes && in != out; line += kCacheLineBytes / sizeof(Work)) {
      hwy::Prefetch(in + i + line + kAhead<Work>);
      hwy::Prefetch(out + i + line + kAhead<Work>);
    }
    const auto load = [&](std::size_t vector) HWY_ATTR { return hn::LoadU(d, in + i + vector * lanes); };
    std::size_t place = i;
    for (const auto values : {load(0), load(1), load(2), load(3)}) {
      hn::StoreU(Through(values, lanes, links...), d, out + std::exchange(place, place + lanes));
    }
  }
  for (; i < count; i += lanes) {
    hn::StoreU(Through(hn::LoadU(d, in + i), std::min(lanes, count - i), links...), d, out + i);
  }
}

/// Terms that follow each other in common formulas. Each vector goes through them all in registers.
template <typename... Links>
struct Chain {
  /// Applies the first of the `left` terms, if they are these. The result is how many that was.
  template <typename Work>
  static std::size_t Try(const UnaryTerm<Work>* terms, std::size_t left, const Work* in, std::size_t count,
                         Work* out) {
    constexpr std::size_t kTerms = (Links::kTerms + ...);
    return left >= kTerms && Run(terms, in, count, out, std::index_sequence_for<Links...>()) ? kTerms : 0;
  }

private:
  /// Only the last link may stand for several terms.
  template <typename Work, std::size_t... Places>
  static bool Run(const UnaryTerm<Work>* terms, const Work* in, std::size_t count, Work* out,
                  std::index_sequence<Places...> /*places*/) {
    const bool fits = (Links::Fits(terms + Places) && ...);
    if (fits) {
      RunChain(in, count, out, Links(terms + Places)...);
    }
    return fits;
  }
};

/// Applies the first chain that fits, or else a single term.
template <typename Work, typename... Chains>
void ApplyChains(const std::vector<UnaryTerm<Work>>& terms, const Work* in, std::size_t count, Work* out) {
  for (std::size_t next = 0; next < terms.size(); in = out) {
    const UnaryTerm<Work>& term = terms[next];
    std::size_t done = 0;
    ((done = done > 0 ? done : Chains::Try(&term, terms.size() - next, in, count, out)), ...);
    if (done == 0) {
      Apply<Work>(term.kind, {{{in}, {nullptr, term.second}, {nullptr, term.third}}}, count, out);
      done = 1;
    }
    next += done;
  }
}

template <typename Work>
void ApplyInTurn(const std::vector<UnaryTerm<Work>>& terms, const Work* in, std::size_t count, Work* out) {
  using Add = Link<Work, Kind::Add>;
  using Multiply = Link<Work, Kind::Multiply>;
  using Clamp = Link<Work, Kind::Clamp>;
  using CountOutside = Link<Work, Kind::IsOutside, true>;
  // Each test that is counted must also be a chain by itself.
  ApplyChains<Work, Chain<Clamp>, Chain<Link<Work, Kind::IsOutside>, Link<Work, Kind::Select>>,
              Chain<Add, Multiply, CountingClamp<Work>>, Chain<Add, Multiply, Clamp>, Chain<Add, Multiply>,
              Chain<Multiply, Add, Clamp>, Chain<Multiply, Add>, Chain<CountOutside, Link<Work, Kind::Round>>,
              Chain<CountOutside>, Chain<Link<Work, Kind::IsLess, true>>,
              Chain<Link<Work, Kind::IsGreater, true>>, Chain<Link<Work, Kind::IsFinite, true>>>(terms, in,
                                                                                                 count, out);
}

template <typename Pixel, typename Work>
void SquareGradientsOf(const std::byte* pixels, const std::array<const std::byte*, 6>& pairs,
                       std::array<Work, 3> scales, std::size_t count, Work* HWY_RESTRICT out) {
  std::array<const Pixel*, 6> rows{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = reinterpret_cast<const Pixel*>(pairs[i]);
  }
  const auto square = [&](std::size_t i, Pixel before, Pixel after) HWY_ATTR {
    const Work x = Work(after - before) * scales[0];
    const Work y = Work(rows[3][i] - rows[2][i]) * scales[1];
    const Work z = Work(rows[5][i] - rows[4][i]) * scales[2];
    out[i] = x * x + y * y + z * z;
  };
  const auto* const row = reinterpret_cast<const Pixel*>(pixels);
  for (std::size_t i = 1; i + 1 < count; ++i) {
    square(i, row[i - 1], row[i + 1]);
  }
  square(0, *rows[0], count > 1 ? row[1] : *rows[1]);
  square(count - 1, count > 1 ? row[count - 2] : *rows[0], *rows[1]);
}

template <typename Work>
void SquareGradients(PixelType type, const std::byte* pixels, const std::array<const std::byte*, 6>& pairs,
                     const std::array<Work, 3>& scales, std::size_t count, Work* out) {
  (type == PixelType::Float32 ? SquareGradientsOf<float, Work>
                              : SquareGradientsOf<double, Work>)(pixels, pairs, scales, count, out);
}

template <typename Work>
Work Sum(const Work* row, std::size_t count) {
  constexpr std::size_t kPartials = 32;
  const Tag<Work> d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<Work, kPartials> partials; // NOLINT(*-member-init): it is written first.
  for (std::size_t partial = 0; partial < kPartials; partial += lanes) {
    auto sum = hn::Zero(d);
    std::size_t i = partial;
    for (; i + lanes <= count; i += kPartials) {
      sum = hn::Add(sum, hn::LoadU(d, row + i));
    }
    if (i < count) {
      sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(d, count - i), hn::LoadU(d, row + i)));
    }
    hn::StoreU(sum, d, &partials[partial]);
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
