#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "voxa/detail/Operation.h"

/// What an operation reads and holds, and so how its output can be cut up.
namespace voxa::detail {

/// For each slot, the box that computing `box` of the output needs.
std::vector<Box> NeededBoxes(const Operation& operation, const Box& box, const Box& bounds);

/// For each slot, the last pass that reads it, as that pass's own slot.
std::vector<Slot> LastUses(const Operation& operation);

/// The pixels of one slab, and the bytes that it involves.
struct Footprint {
  std::uint64_t pixels = 0;
  std::uint64_t input = 0;
  std::uint64_t output = 0;
  std::uint64_t scratch = 0; ///< The most that intermediate volumes hold at once.
  std::uint64_t largestScratch = 0;
};

/// Cuts `box` into slabs that `fit`, as large as can be, along z if possible. Nothing if none can fit.
std::optional<std::vector<Box>> PlanSlabs(const Operation& operation, const Box& box, const Box& bounds,
                                          const std::function<bool(const Footprint&)>& fit);

/// Cuts `box` into pieces of about `pixels`, slowest axis first, but never across a whole-line reach.
std::vector<Box> CutIntoPieces(const Box& box, std::int64_t pixels, const Extent& reach = {});

} // namespace voxa::detail
