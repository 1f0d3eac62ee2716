#pragma once

#include <utility>

namespace voxa::detail {

/// Gives a variable a value until the end of the scope.
template <typename T>
class Scoped {
public:
  Scoped(T& variable, T value) : m_Variable(variable), m_Before(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { m_Variable = m_Before; }

private:
  T& m_Variable;
  T m_Before;
};

} // namespace voxa::detail
