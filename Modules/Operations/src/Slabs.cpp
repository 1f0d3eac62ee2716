#include "Slabs.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxa::detail {
namespace {

/// How far the whole operation reads, at most.
Extent TotalReach(const Operation& operation) {
  Extent total{};
  for (const Pass& pass : operation.passes) {
    const Extent reach = Reach(pass.engine);
    for (int axis = 0; axis < 3; ++axis) {
      total[axis] = std::min(total[axis] + reach[axis], kWholeLine);
    }
  }
  return total;
}

/// For each slot, the box within which it has values, less any margin.
std::vector<Box> SlotBounds(const Operation& operation, const Box& bounds) {
  std::vector<Box> all = {bounds};
  for (const Pass& pass : operation.passes) {
    all.push_back(OutputBounds(pass.engine, pass.inputs.empty() ? bounds : all[pass.inputs[0]]));
  }
  return all;
}

/// For a slab in the middle of the image, where the halo is largest.
Footprint Measure(const Operation& operation, const Extent& size, const Box& bounds) {
  const Box whole = SlotBounds(operation, bounds).back();
  Box slab{{}, size};
  for (int axis = 0; axis < 3; ++axis) {
    slab.start[axis] = whole.start[axis] + (whole.size[axis] - size[axis]) / 2;
  }
  const std::vector<Box> boxes = NeededBoxes(operation, slab, bounds);
  const std::vector<Slot> lastUses = LastUses(operation);
  const auto bytes = [&](Slot slot) -> std::uint64_t {
    return boxes[slot].Pixels() * operation.Format(slot).Bytes();
  };

  Footprint footprint{static_cast<std::uint64_t>(slab.Pixels()), bytes(0), bytes(operation.Last())};
  for (Slot now = 1; now < operation.Last(); ++now) {
    std::uint64_t live = 0;
    for (Slot slot = 1; slot <= now; ++slot) {
      live += lastUses[slot] >= now ? bytes(slot) : 0;
    }
    footprint.scratch = std::max(footprint.scratch, live);
    footprint.largestScratch = std::max(footprint.largestScratch, bytes(now));
  }
  return footprint;
}

} // namespace

std::vector<Box> NeededBoxes(const Operation& operation, const Box& box, const Box& bounds) {
  std::vector<Box> boxes(operation.Last() + 1);
  boxes.back() = box;
  const std::vector<Box> slotBounds = SlotBounds(operation, bounds);
  for (Slot slot = operation.Last(); slot > 0; --slot) {
    const Pass& pass = operation.passes[slot - 1];
    const auto* gather = std::get_if<Gather>(&pass.engine);
    Extent reach = Reach(pass.engine);
    for (const Slot input : pass.inputs) {
      const Box extent = input == 0 ? bounds : Grow(slotBounds[input], operation.passes[input - 1].margin);
      boxes[input] = Enclose(
          boxes[input], gather != nullptr ? gather->Footprint(boxes[slot], extent)
                                          : Intersect(Grow(boxes[slot], std::exchange(reach, {})), extent));
    }
  }
  return boxes;
}

std::vector<Slot> LastUses(const Operation& operation) {
  std::vector<Slot> lastUses(operation.Last() + 1);
  for (Slot slot = 1; slot <= operation.Last(); ++slot) {
    for (const Slot input : operation.passes[slot - 1].inputs) {
      lastUses[input] = slot;
    }
  }
  return lastUses;
}

std::optional<std::vector<Box>> PlanSlabs(const Operation& operation, const Box& box, const Box& bounds,
                                          const std::function<bool(const Footprint&)>& fit) {
  const Extent reach = TotalReach(operation);
  const auto fits = [&](const Extent& size) { return fit(Measure(operation, size, bounds)); };
  if (fits(box.size)) {
    return {{box}};
  }
  // First try slabs that are no thinner than their halo; only then any that fit.
  Extent size = box.size;
  for (const bool wastesLittle : {true, false}) {
    for (int axis = 2; axis >= 0; --axis) {
      if (reach[axis] == kWholeLine) {
        continue;
      }
      std::int64_t tooThick = size[axis] + 1;
      size[axis] = std::clamp<std::int64_t>(wastesLittle ? reach[axis] : 1, 1, size[axis]);
      if (!fits(size)) {
        continue;
      }
      while (tooThick - size[axis] > 1) {
        Extent thicker = size;
        thicker[axis] = (size[axis] + tooThick) / 2;
        (fits(thicker) ? size[axis] : tooThick) = thicker[axis];
      }
      return Split(box, size);
    }
  }
  return std::nullopt;
}

std::vector<Box> CutIntoPieces(const Box& box, std::int64_t pixels, const Extent& reach) {
  // A piece that is thin beside the window would be mostly halo.
  const auto edge = static_cast<std::int64_t>(std::cbrt(static_cast<double>(pixels)));
  Box piece = box;
  for (int axis = 2; axis >= 0; --axis) {
    if (piece.Pixels() > pixels && reach[axis] != kWholeLine) {
      const std::int64_t thinnest =
          std::clamp<std::int64_t>(std::min(4 * reach[axis], edge), 1, piece.size[axis]);
      piece.size[axis] = std::max(thinnest, pixels / (piece.Pixels() / piece.size[axis]));
    }
  }
  return Split(box, piece.size);
}

} // namespace voxa::detail
