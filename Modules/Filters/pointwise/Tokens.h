#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace voxa::detail {

/// Reads an expression from left to right. It passes over white space.
class Tokens {
public:
  explicit Tokens(std::string_view text) : m_Text(text) { Advance(0); }

  /// Takes this symbol or word if it is next, and not merely the start of a longer one.
  bool Take(std::string_view token);

  /// The same, but it throws if it is not.
  void Expect(std::string_view token);

  /// Empty if none is next.
  std::string_view TakeName();
  std::optional<double> TakeNumber();

  bool IsAtEnd() const { return m_Place == m_Text.size(); }
  std::size_t Place() const { return m_Place; }

  /// Throws ArgumentError, which shows the text from that place on.
  [[noreturn]] void Fail(const std::string& cause, std::size_t place) const;

  static bool IsName(std::string_view text);

private:
  std::string_view Next() const;
  void Advance(std::size_t length);

  std::string_view m_Text;
  std::size_t m_Place = 0;
};

} // namespace voxa::detail
