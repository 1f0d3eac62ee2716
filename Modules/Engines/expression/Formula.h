#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "voxa/detail/PixelType.h"

namespace voxa::detail {

/// Arithmetic at one pixel of some images, as a list of terms that each read earlier ones. A term is named by
/// its place in the list. Every operation rounds to the formula's type, and none is fused.
///
/// On a device, formulas that differ only in their constants share a program.
class Formula {
public:
  static constexpr std::size_t kMostInputs = 8;

  using Term = int;

  /// A test gives 1 or 0. The kinds from Add to IsFinite are those that the CPU may join in registers.
  enum class Kind {
    Constant,
    Pixel,
    SquaredGradient,
    Add,
    Multiply,
    Clamp,
    Round,
    Select,
    IsLess,
    IsGreater,
    IsOutside,
    IsFinite,
    IsEqual,
    IsAtMost,
    Subtract,
    Divide,
    Minimum, ///< It is NaN if either operand is, and so is Maximum.
    Maximum,
    // For integer types only.
    And,
    Or,
    Xor,
    // For real types only.
    Abs,
    Floor,
    Nearest, ///< Halves go to the even number.
    Sqrt,
    Exp,
    Log,
    Power,
    Sin,
    Cos
  };

  struct KindFacts {
    const char* name; ///< In formula.cl.
    int arity;        ///< How many terms it reads.
    double steps;     ///< As in EngineFacts.
  };

  static constexpr std::array<KindFacts, 30> kKinds = {
      {{"CONSTANT", 0, 0},   {"PIXEL", 0, 1},      {"SQUARED_GRADIENT", 3, 6},
       {"ADD", 2, 1},        {"MULTIPLY", 2, 1},   {"CLAMP", 3, 1},
       {"ROUND", 3, 1},      {"SELECT", 3, 1},     {"IS_LESS", 2, 1},
       {"IS_GREATER", 2, 1}, {"IS_OUTSIDE", 3, 1}, {"IS_FINITE", 1, 1},
       {"IS_EQUAL", 2, 1},   {"IS_AT_MOST", 2, 1}, {"SUBTRACT", 2, 1},
       {"DIVIDE", 2, 4},     {"MINIMUM", 2, 1},    {"MAXIMUM", 2, 1},
       {"AND", 2, 1},        {"OR", 2, 1},         {"XOR", 2, 1},
       {"ABS", 1, 1},        {"FLOOR", 1, 1},      {"NEAREST", 1, 1},
       {"SQRT", 1, 4},       {"EXP", 1, 10},       {"LOG", 1, 12},
       {"POWER", 2, 100},    {"SIN", 1, 80},       {"COS", 1, 80}}};
  static_assert(kKinds.size() == static_cast<std::size_t>(Kind::Cos) + 1);

  static constexpr const KindFacts& Facts(Kind kind) { return kKinds[static_cast<std::size_t>(kind)]; }

  struct Entry {
    Kind kind;
    std::array<int, 3> operands{}; ///< Terms; but for a pixel, its input and its component.
    double constant = 0;
  };

  /// The inputs and the constants are converted to this type. An integer type allows no rounding and no
  /// gradient. To compute rather than only compare, it must have 32 bits, and then wraps round.
  explicit Formula(PixelType arithmetic) : m_Arithmetic(arithmetic) { m_Entries.reserve(16); }

  Term Constant(double value) { return Append({Kind::Constant, {}, value}); }
  Term Pixel(int input = 0, int component = 0) { return Append({Kind::Pixel, {input, component, 0}}); }

  /// The sum over the axes of the first input's squared central differences, each first rounded to that
  /// input's real type and then scaled. The edge pixel repeats.
  Term SquaredGradient(const std::array<double, 3>& scales) {
    return Append({Kind::SquaredGradient, {Constant(scales[0]), Constant(scales[1]), Constant(scales[2])}});
  }

  /// Any kind that reads one or two terms.
  Term Apply(Kind kind, Term a, Term b = 0) { return Append({kind, {a, b, 0}}); }

  Term Add(Term a, Term b) { return Append({Kind::Add, {a, b, 0}}); }
  Term Multiply(Term a, Term b) { return Append({Kind::Multiply, {a, b, 0}}); }

  /// NaN stays NaN.
  Term Clamp(Term a, double lower, double upper) {
    return Append({Kind::Clamp, {a, Constant(lower), Constant(upper)}});
  }

  /// The nearest whole number between the bounds, with halves going to the even one. NaN becomes 0.
  Term Round(Term a, double lower, double upper) {
    return Append({Kind::Round, {a, Constant(lower), Constant(upper)}});
  }

  Term Select(Term test, Term ifSo, Term otherwise) {
    return Append({Kind::Select, {test, ifSo, otherwise}});
  }

  Term IsLess(Term a, Term b) { return Append({Kind::IsLess, {a, b, 0}}); }

  Term IsGreater(Term a, Term b) { return Append({Kind::IsGreater, {a, b, 0}}); }

  /// NaN is outside any bounds.
  Term IsOutside(Term a, double lower, double upper) {
    return Append({Kind::IsOutside, {a, Constant(lower), Constant(upper)}});
  }

  Term IsFinite(Term a) { return Append({Kind::IsFinite, {a, 0, 0}}); }

  PixelType Arithmetic() const { return m_Arithmetic; }
  const std::vector<Entry>& Entries() const { return m_Entries; }

  void SetArithmetic(PixelType arithmetic) { m_Arithmetic = arithmetic; }

  bool Has(Kind kind) const {
    return std::any_of(m_Entries.begin(), m_Entries.end(),
                       [=](const Entry& entry) { return entry.kind == kind; });
  }

  /// Whether it computes with integers, which real numbers then cannot stand in for.
  bool WrapsRound() const {
    return Traits(m_Arithmetic).isInteger &&
           std::any_of(m_Entries.begin(), m_Entries.end(), [](const Entry& entry) {
             return entry.kind == Kind::Add || entry.kind == Kind::Multiply || entry.kind >= Kind::Subtract;
           });
  }

  /// Its cost at one pixel, as in EngineFacts, but whatever its type.
  double Steps() const {
    double steps = 2;
    for (const Entry& entry : m_Entries) {
      steps += Facts(entry.kind).steps;
    }
    return steps;
  }

private:
  Term Append(const Entry& entry) {
    m_Entries.push_back(entry);
    return static_cast<Term>(m_Entries.size() - 1);
  }

  PixelType m_Arithmetic;
  std::vector<Entry> m_Entries;
};

} // namespace voxa::detail
