#pragma once

#include <vector>

#include "voxa/detail/Volume.h"

namespace voxa::detail {

/// Some of a list's arrays as a list of their own. What becomes of them is handed back at the end of its
/// scope.
class Borrowed {
public:
  Borrowed(std::vector<Array>& all, std::vector<std::size_t> places)
      : m_All(all), m_Places(std::move(places)) {
    for (const std::size_t place : m_Places) {
      arrays.push_back(std::move(all[place]));
    }
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() {
    for (std::size_t index = 0; index < arrays.size(); ++index) {
      m_All[m_Places[index]] = std::move(arrays[index]);
    }
  }

  std::vector<Array> arrays;

private:
  std::vector<Array>& m_All;
  std::vector<std::size_t> m_Places;
};

} // namespace voxa::detail
