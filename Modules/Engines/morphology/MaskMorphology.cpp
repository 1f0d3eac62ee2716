#include "Engines/morphology/MaskMorphology.h"

#include <algorithm>
#include <functional>

namespace voxa::detail {

Extent MaskMorphology::Reach() const {
  Extent reach{};
  for (const Pass& pass : passes) {
    std::transform(reach.begin(), reach.end(), pass.shape.radius.begin(), reach.begin(), std::plus());
  }
  return reach;
}

Box MaskMorphology::FieldOf(const Task& task) const {
  Box box = Intersect(Grow(task.box, Reach()), Grow(Intersect(task.inputs[0].box, task.bounds), margin));
  // A device loads up to 16 aligned pixels at once, so the margin along x is a multiple of that.
  const std::int64_t before = task.bounds.start[0] - box.start[0];
  const std::int64_t more = before > 0 ? RoundUp(before, 16) - before : 0;
  box.start[0] -= more;
  box.size[0] += more;
  return box;
}

bool MaskMorphology::InvertsBefore(std::size_t next) const {
  const auto erodes = [&](std::size_t pass) { return pass < passes.size() && !passes[pass].dilates; };
  return erodes(next) != (next > 0 && erodes(next - 1));
}

std::vector<MaskMorphology::Level> LevelsOf(const RoundShape& shape) {
  std::vector<MaskMorphology::Level> levels(shape.radius[0] + 1);
  for (std::int64_t z = -shape.radius[2]; z <= shape.radius[2]; ++z) {
    for (std::int64_t y = -shape.radius[1]; y <= shape.radius[1]; ++y) {
      if (const std::int64_t reach = shape.Reach(y, z); reach >= 0) {
        levels[shape.radius[0] - reach].push_back({y, z});
      }
    }
  }
  return levels;
}

EngineFacts FactsOf(const MaskMorphology& morphology) {
  constexpr double kStepsPerRow = 1.0 / 16;
  double steps = 8;
  for (const MaskMorphology::Pass& pass : morphology.passes) {
    steps += kStepsPerRow * static_cast<double>(pass.shape.Rows() + 3 * pass.shape.radius[0]);
  }
  return EngineFacts({Window{morphology.Reach()}}, steps).InAnyAxisOrder();
}

} // namespace voxa::detail
