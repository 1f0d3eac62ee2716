#include "Filters/pointwise/Parser.h"

#include <cmath>
#include <map>

#include "Filters/Steps.h"
#include "Filters/pointwise/Tokens.h"

// NOLINTBEGIN(misc-no-recursion): the depth of an expression is limited.
namespace voxa::detail {
namespace {

using Kind = Formula::Kind;

struct Part {
  Formula::Term term = 0;
  bool isTest = false;
};

/// Each function with the number of its arguments.
const std::map<std::string_view, std::size_t>& Functions() {
  static const std::map<std::string_view, std::size_t> functions = {
      {"abs", 1},     {"ceil", 1},  {"clip", 3},  {"cos", 1},  {"exp", 1},  {"floor", 1},   {"isfinite", 1},
      {"isnan", 1},   {"log", 1},   {"log10", 1}, {"log2", 1}, {"max", 2},  {"maximum", 2}, {"min", 2},
      {"minimum", 2}, {"round", 1}, {"sin", 1},   {"sqrt", 1}, {"where", 3}};
  return functions;
}

std::optional<double> NamedNumber(std::string_view name) {
  const std::map<std::string_view, double> numbers = {
      {"pi", 3.141592653589793}, {"inf", HUGE_VAL}, {"nan", NAN}};
  return numbers.count(name) != 0 ? std::optional(numbers.at(name)) : std::nullopt;
}

/// Has a function for each level of precedence, from the weakest to the strongest.
class Parser {
public:
  Parser(std::string_view text, const std::vector<std::string>& names) : m_Tokens(text), m_Names(names) {}

  ParsedExpression Parse() {
    const Part whole = Either();
    if (const std::size_t place = m_Tokens.Place(); !m_Tokens.IsAtEnd()) {
      m_Tokens.Fail(m_Tokens.Take("^")   ? "a power is written with **, not with ^"
                    : m_Tokens.Take("=") ? "a comparison is written with ==, not with ="
                    : m_Tokens.Take(")") ? "a parenthesis closes that was never opened"
                                         : "an operator is missing",
                    place);
    }
    m_Parsed.result = whole.term;
    m_Parsed.isTest = whole.isTest;
    return std::move(m_Parsed);
  }

private:
  Part Either() {
    Part left = Both();
    while (m_Tokens.Take("or") || m_Tokens.Take("|") || m_Tokens.Take("||")) {
      left = Truth(left);
      left = Test(Kind::Maximum, left, Truth(Both()));
    }
    return left;
  }

  Part Both() {
    Part left = Negation();
    while (m_Tokens.Take("and") || m_Tokens.Take("&") || m_Tokens.Take("&&")) {
      left = Truth(left);
      left = Test(Kind::Multiply, left, Truth(Negation()));
    }
    return left;
  }

  Part Negation() { return m_Tokens.Take("not") ? Not(Deeper(&Parser::Negation)) : Comparisons(); }

  /// As in Python, `a < b < c` makes both comparisons.
  Part Comparisons() {
    Part left = Sum();
    std::optional<Part> all;
    for (std::string_view symbol; !(symbol = TakeOneOf({"<", "<=", ">", ">=", "==", "!="})).empty();) {
      const Part right = Sum();
      const Kind kind = symbol.size() == 1                     ? Kind::IsLess
                        : symbol[0] == '<' || symbol[0] == '>' ? Kind::IsAtMost
                                                               : Kind::IsEqual;
      Part test = symbol[0] == '>' ? Test(kind, right, left) : Test(kind, left, right);
      test = symbol == "!=" ? Not(test) : test;
      all = all ? Test(Kind::Multiply, *all, test) : test;
      left = right;
    }
    return all.value_or(left);
  }

  Part Sum() {
    Part left = Product();
    for (std::string_view symbol; !(symbol = TakeOneOf({"+", "-"})).empty();) {
      left = Apply(symbol == "+" ? Kind::Add : Kind::Subtract, left, Product());
    }
    return left;
  }

  Part Product() {
    Part left = Signed();
    for (std::string_view symbol; !(symbol = TakeOneOf({"*", "/", "//", "%"})).empty();) {
      const Part right = Signed();
      Part result = Apply(symbol == "*" ? Kind::Multiply : Kind::Divide, left, right);
      result = symbol == "//" || symbol == "%" ? Apply(Kind::Floor, result) : result;
      left = symbol == "%" ? Apply(Kind::Subtract, left, Apply(Kind::Multiply, result, right)) : result;
    }
    return left;
  }

  Part Signed() {
    const std::string_view symbol = TakeOneOf({"-", "+", "~", "!"});
    if (symbol.empty()) {
      return Power();
    }
    const Part operand = Deeper(&Parser::Signed);
    return symbol == "+" ? operand : symbol == "-" ? Negative(operand) : Not(operand);
  }

  Part Power() {
    const Part base = Atom();
    if (!m_Tokens.Take("**")) {
      return base;
    }
    const Part exponent = Deeper(&Parser::Signed);
    const double number = NumberIn(exponent).value_or(0);
    if (number != 2 && number != 3 && number != 4) {
      return number == 0.5 ? Apply(Kind::Sqrt, base) : Apply(Kind::Power, base, exponent);
    }
    const Part square = Apply(Kind::Multiply, base, base);
    return number == 2 ? square : Apply(Kind::Multiply, square, number == 3 ? base : square);
  }

  Part Atom() {
    const std::size_t place = m_Tokens.Place();
    if (const std::optional<double> number = m_Tokens.TakeNumber()) {
      return Number(*number);
    }
    if (m_Tokens.Take("(")) {
      const Part inner = Deeper(&Parser::Either);
      m_Tokens.Expect(")");
      return inner;
    }
    const std::string name(m_Tokens.TakeName());
    if (name.empty()) {
      m_Tokens.Fail("a number, a name or a parenthesis is missing", place);
    }
    return m_Tokens.Take("(") ? Call(name, place) : Named(name, place);
  }

  /// An image hides a number of the same name.
  Part Named(const std::string& name, std::size_t place) {
    if (name != "x" && std::count(m_Names.begin(), m_Names.end(), name) == 0) {
      if (const std::optional<double> number = NamedNumber(name)) {
        return Number(*number);
      }
      std::string known = "x";
      for (const std::string& other : m_Names) {
        (known += ", ") += other;
      }
      m_Tokens.Fail("\"" + name + "\" is none of the images (" + known + ")", place);
    }
    if (m_Pixels.count(name) == 0) {
      if (name != "x") {
        m_Parsed.images.push_back(name);
      }
      if (m_Parsed.images.size() >= Formula::kMostInputs) {
        m_Tokens.Fail(
            "the limit of " + std::to_string(Formula::kMostInputs - 1) + " images beside x is passed", place);
      }
      m_Pixels[name] = m_Parsed.formula.Pixel(name == "x" ? 0 : static_cast<int>(m_Parsed.images.size()));
    }
    return {m_Pixels[name]};
  }

  Part Call(const std::string& name, std::size_t place) {
    if (Functions().count(name) == 0) {
      std::string known;
      for (const auto& [function, count] : Functions()) {
        (known += known.empty() ? "" : ", ") += function;
      }
      m_Tokens.Fail("\"" + name + "\" is none of the functions (" + known + ")", place);
    }
    std::vector<Part> arguments;
    do {
      arguments.push_back(Deeper(&Parser::Either));
    } while (m_Tokens.Take(","));
    m_Tokens.Expect(")");
    if (const std::size_t count = Functions().at(name); arguments.size() != count) {
      m_Tokens.Fail(name + " takes " + std::to_string(count) + (count == 1 ? " argument" : " arguments") +
                        ", but has " + std::to_string(arguments.size()),
                    place);
    }
    arguments.resize(3);
    return Function(name, arguments[0], arguments[1], arguments[2]);
  }

  Part Function(const std::string& name, Part a, Part b, Part c) {
    const std::map<std::string_view, Kind> plain = {
        {"abs", Kind::Abs},         {"cos", Kind::Cos},     {"exp", Kind::Exp},
        {"floor", Kind::Floor},     {"log", Kind::Log},     {"max", Kind::Maximum},
        {"maximum", Kind::Maximum}, {"min", Kind::Minimum}, {"minimum", Kind::Minimum},
        {"round", Kind::Nearest},   {"sin", Kind::Sin},     {"sqrt", Kind::Sqrt}};
    if (plain.count(name) != 0) {
      return Apply(plain.at(name), a, b);
    }
    if (name == "where") {
      return {m_Parsed.formula.Select(a.term, b.term, c.term), b.isTest && c.isTest};
    }
    if (name == "clip") {
      return Apply(Kind::Minimum, Apply(Kind::Maximum, a, b), c);
    }
    if (name == "ceil") {
      return Negative(Apply(Kind::Floor, Negative(a)));
    }
    if (name == "isfinite" || name == "isnan") {
      return name == "isnan" ? Not(Test(Kind::IsEqual, a, a)) : Test(Kind::IsFinite, a);
    }
    const Part logarithm = Apply(Kind::Log, a);
    return Apply(Kind::Divide, logarithm, Number(std::log(name == "log2" ? 2 : 10)));
  }

  Part Deeper(Part (Parser::*level)()) {
    if (++m_Depth > kDeepestExpression) {
      m_Tokens.Fail("the limit of " + std::to_string(kDeepestExpression) + " levels of nesting is passed",
                    m_Tokens.Place());
    }
    const Part part = (this->*level)();
    --m_Depth;
    return part;
  }

  std::string_view TakeOneOf(std::initializer_list<std::string_view> symbols) {
    const auto* const taken = std::find_if(symbols.begin(), symbols.end(),
                                           [&](std::string_view symbol) { return m_Tokens.Take(symbol); });
    return taken != symbols.end() ? *taken : std::string_view();
  }

  Part Apply(Kind kind, Part a, Part b = {0, false}) {
    return {m_Parsed.formula.Apply(kind, a.term, b.term)};
  }
  Part Test(Kind kind, Part a, Part b = {0, false}) { return {Apply(kind, a, b).term, true}; }
  Part Not(Part a) { return Test(Kind::IsEqual, a, Number(0)); }

  /// A number here would be a mask of bits, whose result would silently be wrong.
  Part Truth(Part a) {
    if (const double number = NumberIn(a).value_or(0); number != 0 && number != 1) {
      m_Tokens.Fail("& and | join conditions, not bits, but one is given a number", m_Tokens.Place());
    }
    return a.isTest ? a : Not(Not(a));
  }

  Part Negative(Part a) {
    const std::optional<double> number = NumberIn(a);
    return number ? Number(-*number) : Apply(Kind::Multiply, a, Number(-1));
  }

  Part Number(double value) {
    m_Parsed.fitsFloat = m_Parsed.fitsFloat && SuitsFloat(value);
    return {m_Parsed.formula.Constant(value)};
  }

  std::optional<double> NumberIn(Part part) const {
    const Formula::Entry& entry = m_Parsed.formula.Entries()[part.term];
    return entry.kind == Kind::Constant ? std::optional(entry.constant) : std::nullopt;
  }

  Tokens m_Tokens;
  const std::vector<std::string>& m_Names;
  std::map<std::string, Formula::Term> m_Pixels;
  ParsedExpression m_Parsed;
  int m_Depth = 0;
};

} // namespace

bool SuitsFloat(double number) {
  const double size = std::abs(number);
  if (size < std::numeric_limits<float>::min() || size > std::numeric_limits<float>::max()) {
    return size == 0 || std::isinf(size);
  }
  return !(size < 0x1p32) || number != std::floor(number) || static_cast<float>(number) == number;
}

ParsedExpression ParseExpression(std::string_view text, const std::vector<std::string>& names) {
  if (text.size() > kLongestExpression) {
    throw ArgumentError("the expression has " + std::to_string(text.size()) +
                        " characters, but the limit is " + std::to_string(kLongestExpression));
  }
  for (const std::string& name : names) {
    if (!Tokens::IsName(name) || name == "x" || name == "and" || name == "or" || name == "not") {
      throw ArgumentError("\"" + name +
                          "\" cannot name an image: a name is of letters, digits and _, begins with no "
                          "digit, and is none of x, and, or and not");
    }
  }
  return Parser(text, names).Parse();
}

} // namespace voxa::detail
// NOLINTEND(misc-no-recursion)
