#include "preview/Letters.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace voxa::detail::cli {
namespace {

constexpr std::int64_t kDot = 2; // Pixels along each side of one.
constexpr std::string_view kLetters = "ABCEFGILNOPRSTX:";
constexpr std::array<std::string_view, kLetterHeight / kDot> kDots = {
    ".###. ####. .###. ##### ##### .###. .###. #.... #...# .###. ####. ####. .#### ##### #...# ..... ",
    "#...# #...# #...# #.... #.... #...# ..#.. #.... ##..# #...# #...# #...# #.... ..#.. #...# ..#.. ",
    "#...# #...# #.... #.... #.... #.... ..#.. #.... ##..# #...# #...# #...# #.... ..#.. .#.#. ..... ",
    "##### ####. #.... ####. ####. #.### ..#.. #.... #.#.# #...# ####. ####. .###. ..#.. ..#.. ..... ",
    "#...# #...# #.... #.... #.... #...# ..#.. #.... #..## #...# #.... #.#.. ....# ..#.. .#.#. ..... ",
    "#...# #...# #...# #.... #.... #...# ..#.. #.... #..## #...# #.... #..#. ....# ..#.. #...# ..#.. ",
    "#...# ####. .###. ##### #.... .###. .###. ##### #...# .###. #.... #...# ####. ..#.. #...# ..... "};

} // namespace

void DrawCentred(const std::string& text, std::int64_t middle, std::int64_t top, formats::Image& picture) {
  const std::int64_t channels = picture.axes[0].size;
  const std::int64_t width = static_cast<std::int64_t>(text.size()) * kLetterWidth;
  for (std::int64_t y = 0; y < kLetterHeight; ++y) {
    std::byte* const row =
        picture.samples + ((top + y) * picture.axes[1].size + middle - width / 2) * channels;
    for (std::int64_t x = 0; x < width; ++x) {
      const std::size_t letter = kLetters.find(text[x / kLetterWidth]);
      if (letter != std::string_view::npos &&
          kDots[y / kDot][(letter * kLetterWidth + x % kLetterWidth) / kDot] == '#') {
        std::fill_n(row + x * channels, channels, std::byte{255});
      }
    }
  }
}

} // namespace voxa::detail::cli
