#pragma once

#include <string>

#include "Image.h"

namespace voxa::detail::cli {

/// In the picture's pixels. The width includes the gap to the next letter.
inline constexpr std::int64_t kLetterWidth = 12;
inline constexpr std::int64_t kLetterHeight = 14;

/// Writes in white on an 8-bit picture whose channels come first, and which has the room. It has only the
/// capitals that a preview needs, and leaves any other character blank.
void DrawCentred(const std::string& text, std::int64_t middle, std::int64_t top, formats::Image& picture);

} // namespace voxa::detail::cli
