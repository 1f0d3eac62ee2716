#include "voxa/detail/Engines.h"

namespace voxa::detail {

Extent Reach(const Engine& engine) {
  Extent reach{};
  if (const auto* window = std::get_if<SeparableWindow>(&engine)) {
    reach = window->radius;
  } else if (const auto* stencil = std::get_if<Stencil>(&engine)) {
    reach = stencil->radius;
  } else if (const auto* recursion = std::get_if<Recursion>(&engine)) {
    reach[recursion->axis] = kWholeLine;
  }
  return reach;
}

bool WorksInPlace(const Engine& engine) {
  return !std::holds_alternative<SeparableWindow>(engine) && !std::holds_alternative<Stencil>(engine);
}

double WindowPixels(const Extent& radius) {
  double pixels = 1;
  for (const std::int64_t r : radius) {
    pixels *= 2 * static_cast<double>(r) + 1;
  }
  return pixels;
}

} // namespace voxa::detail
