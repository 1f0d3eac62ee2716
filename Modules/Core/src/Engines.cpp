#include "voxa/detail/Engines.h"

namespace voxa::detail {

Extent Reach(const Engine& engine) {
  return std::visit([](const auto& window) { return window.radius; }, engine);
}

bool WorksInPlace(const Engine& /*engine*/) {
  return false;
}

double WindowPixels(const Extent& radius) {
  double pixels = 1;
  for (const std::int64_t r : radius) {
    pixels *= 2 * static_cast<double>(r) + 1;
  }
  return pixels;
}

} // namespace voxa::detail
