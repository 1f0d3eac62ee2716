#include "Suggestions.h"

#include <algorithm>
#include <numeric>

#include "Core/Environment.h"

namespace voxa::detail::cli {
namespace {

/// The letters that must be added, dropped, changed or swapped with a neighbour.
std::size_t Edits(const std::string& a, const std::string& b) {
  std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(edits[0].begin(), edits[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    edits[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      edits[i][j] = std::min(
          {edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
      }
    }
  }
  return edits[a.size()][b.size()];
}

} // namespace

std::optional<std::string> NearestName(const std::string& word, const std::vector<std::string>& names) {
  constexpr std::size_t kLongestWord = 64;
  const std::string lower = ToLower(word.substr(0, kLongestWord));
  std::optional<std::string> nearest;
  // In half edits, so that the start of a name counts as more than one slip and less than two.
  std::size_t fewest = 2 * std::clamp<std::size_t>(lower.size() / 3, 1, 3) + 1;
  for (const std::string& name : names) {
    const bool isStart = lower.size() >= 3 && name.rfind(lower, 0) == 0;
    const std::size_t halves = std::min(2 * Edits(lower, name), isStart ? 3 : fewest);
    if (halves < fewest || (isStart && !nearest)) {
      fewest = halves;
      nearest = name;
    }
  }
  return nearest;
}

} // namespace voxa::detail::cli
