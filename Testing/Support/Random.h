#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace voxa::testing {

/// Draws the same values from a seed with every standard library.
class Random {
public:
  explicit Random(std::uint64_t seed) : m_Engine(seed) {}

  /// Both ends included.
  std::int64_t Integer(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(m_Engine() % static_cast<std::uint64_t>(most - least + 1));
  }
  double Real(double least, double most) {
    return least + (most - least) * static_cast<double>(m_Engine() >> 11) * 0x1p-53;
  }
  bool Chance(double probability) { return Real(0, 1) < probability; }

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Integer(0, static_cast<std::int64_t>(choices.size()) - 1)];
  }

private:
  std::mt19937_64 m_Engine;
};

} // namespace voxa::testing
