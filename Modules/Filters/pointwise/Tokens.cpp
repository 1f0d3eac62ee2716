#include "Filters/pointwise/Tokens.h"

#include <algorithm>
#include <charconv>

#include "Filters/Steps.h"

namespace voxa::detail {
namespace {

bool IsDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool IsInName(char letter) {
  return IsDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

template <typename Test>
std::string_view LeadingRun(std::string_view text, const Test& test) {
  return text.substr(0, std::find_if_not(text.begin(), text.end(), test) - text.begin());
}

} // namespace

bool Tokens::IsName(std::string_view text) {
  return !text.empty() && !IsDigit(text[0]) && LeadingRun(text, IsInName) == text;
}

std::string_view Tokens::Next() const {
  const std::string_view rest = m_Text.substr(m_Place);
  for (const std::string_view pair : {"**", "//", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (rest.substr(0, 2) == pair) {
      return pair;
    }
  }
  const std::string_view word = LeadingRun(rest, IsInName);
  return word.empty() ? rest.substr(0, 1) : word;
}

void Tokens::Advance(std::size_t length) {
  m_Place = std::min(m_Text.find_first_not_of(" \t\r\n", m_Place + length), m_Text.size());
}

bool Tokens::Take(std::string_view token) {
  const bool isNext = Next() == token;
  Advance(isNext ? token.size() : 0);
  return isNext;
}

void Tokens::Expect(std::string_view token) {
  if (!Take(token)) {
    Fail("\"" + std::string(token) + "\" is missing", m_Place);
  }
}

std::string_view Tokens::TakeName() {
  const std::string_view name = IsName(Next()) ? Next() : std::string_view();
  Advance(name.size());
  return name;
}

std::optional<double> Tokens::TakeNumber() {
  if (IsAtEnd() || !(IsDigit(m_Text[m_Place]) || m_Text[m_Place] == '.')) {
    return std::nullopt;
  }
  double number = 0;
  const char* const first = m_Text.data() + m_Place;
  const auto [end, error] = std::from_chars(first, m_Text.data() + m_Text.size(), number);
  if (error != std::errc()) {
    Fail(error == std::errc::result_out_of_range ? "a number is beyond the range of double"
                                                 : "a number is malformed",
         m_Place);
  }
  Advance(end - first);
  return number;
}

void Tokens::Fail(const std::string& cause, std::size_t place) const {
  constexpr std::size_t kLongestQuote = 20;
  const std::string_view quote = LeadingRun(m_Text.substr(place, kLongestQuote),
                                            [](char letter) { return letter >= ' ' && letter <= '~'; });
  const std::string where = place == m_Text.size() ? ", which is the end"
                            : quote.empty()        ? ""
                                                   : ", where it reads \"" + std::string(quote) + "\"";
  throw ArgumentError("in the expression, " + cause + " at character " + std::to_string(place + 1) + where);
}

} // namespace voxa::detail
