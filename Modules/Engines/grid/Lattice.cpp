#include "Engines/grid/Lattice.h"

#include <algorithm>

namespace voxa::detail {
namespace {

/// Completes the facts of an engine that reads only this part of its input.
EngineFacts Reading(const Mapped& mapped, const Box& bounds, double steps,
                    std::optional<PixelType> arithmetic) {
  EngineFacts facts({mapped}, steps, arithmetic);
  facts.bounds = [bounds](const Box& /*input*/) { return bounds; };
  facts.sample = [mapped, steps](const Task& real) {
    Task sample = real;
    const Extent size = steps < 100 ? kSampleSize : Extent{4, 2, 1};
    for (int axis = 0; axis < 3; ++axis) {
      sample.box.size[axis] = std::min(size[axis], real.box.size[axis]);
      sample.box.start[axis] += (real.box.size[axis] - sample.box.size[axis]) / 2;
    }
    sample.output.box = sample.box;
    sample.inputs[0].box = mapped.part(sample.box, real.inputs[0].box);
    return sample;
  };
  return facts;
}

} // namespace

Extent Rearrangement::SourceOf(const Extent& pixel) const {
  Extent source{};
  for (int axis = 0; axis < 3; ++axis) {
    source[axes[axis]] = offsets[axis] + steps[axis] * pixel[axis];
  }
  return source;
}

Box BinMean::BinsOf(const Box& box) const {
  Box bins;
  for (int axis = 0; axis < 3; ++axis) {
    bins.start[axis] = box.start[axis] * factors[axis];
    bins.size[axis] = box.size[axis] * factors[axis];
  }
  return bins;
}

EngineFacts FactsOf(const Rearrangement& rearrangement) {
  // A box that lies outside the input reads nothing, but is given the nearest pixels.
  const Mapped corners{[&rearrangement](const Box& box, const Box& input) {
    const Extent first = rearrangement.SourceOf(box.start);
    const Extent last = rearrangement.SourceOf({box.End(0) - 1, box.End(1) - 1, box.End(2) - 1});
    Box part;
    for (int axis = 0; axis < 3; ++axis) {
      const auto within = [&](std::int64_t index) {
        return std::clamp(index, input.start[axis], input.End(axis) - 1);
      };
      part.start[axis] = within(std::min(first[axis], last[axis]));
      part.size[axis] = within(std::max(first[axis], last[axis])) + 1 - part.start[axis];
    }
    return part;
  }};
  return Reading(corners, rearrangement.bounds, rearrangement.axes[0] == 0 ? 4 : 16, std::nullopt);
}

EngineFacts FactsOf(const BinMean& mean) {
  const Mapped bins{[&mean](const Box& box, const Box& input) { return Intersect(mean.BinsOf(box), input); }};
  return Reading(bins, mean.bounds, 6 * static_cast<double>(Box{{}, mean.factors}.Pixels()),
                 PixelType::Float64);
}

} // namespace voxa::detail
