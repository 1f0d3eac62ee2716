#include "Engines/statistics/Blocks.h"

#include <algorithm>
#include <cstring>

namespace voxa::detail {
namespace {

EngineFacts FactsOfBlocks(const Blocks& blocks, double stepsPerPixel, const Formula& formula,
                          PixelType arithmetic) {
  const Mapped pixels{
      [&blocks](const Box& box, const Box& input) { return Intersect(blocks.PixelsOf(box), input); }};
  EngineFacts facts(std::vector<Access>(Formula::kMostInputs, pixels),
                    (stepsPerPixel + formula.Steps()) * static_cast<double>(Box{{}, blocks.size}.Pixels()),
                    arithmetic);
  facts.bounds = [&blocks](const Box& /*input*/) { return blocks.Bounds(); };
  facts.sample = [&blocks](Task sample) {
    sample.output.box = sample.box = {{}, {1, 1, 1}};
    Box image = blocks.PixelsOf(sample.box);
    image.size[0] += blocks.AreRunsOf(sample.inputs) ? 0 : 1;
    sample.SetInputBoxes(image);
    return sample;
  };
  return facts;
}

} // namespace

Blocks::Blocks(const Box& whole) : region(whole) {
  // Enough to fill a GPU once, and few enough that the host merges their results in a moment.
  std::int64_t left = std::clamp<std::int64_t>(region.Pixels() / 400, 1 << 13, 1 << 16);
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t length = region.size[axis];
    size[axis] = DivideUp(length, DivideUp(length, std::clamp<std::int64_t>(left, 1, length)));
    left /= length;
  }
}

Box Blocks::Bounds() const {
  return {{},
          {DivideUp(region.size[0], size[0]), DivideUp(region.size[1], size[1]),
           DivideUp(region.size[2], size[2])}};
}

Box Blocks::PixelsOf(const Box& box) const {
  Box pixels;
  for (int axis = 0; axis < 3; ++axis) {
    pixels.start[axis] = region.start[axis] + box.start[axis] * size[axis];
    pixels.size[axis] = box.size[axis] * size[axis];
  }
  return Intersect(pixels, region);
}

bool Blocks::AreRunsOf(const std::vector<Volume>& inputs) const {
  return std::all_of(inputs.begin(), inputs.end(), [&](const Volume& input) {
    return (size[1] * size[2] == 1 || size[0] == input.box.size[0]) &&
           (size[2] == 1 || size[1] == input.box.size[1]);
  });
}

EngineFacts FactsOf(const BlockMoments& moments) {
  return FactsOfBlocks(moments.blocks, moments.findsSums ? 4 : 2, moments.formula, PixelType::Float64);
}

EngineFacts FactsOf(const BlockHistogram& histogram) {
  return FactsOfBlocks(histogram.blocks, 16, histogram.formula, histogram.formula.Arithmetic());
}

Moments MergeBlocks(const void* blocks, std::size_t bytes, bool findsSums) {
  Moments total;
  for (std::size_t offset = 0; offset < bytes; offset += sizeof(Moments)) {
    Moments block;
    std::memcpy(&block, static_cast<const std::byte*>(blocks) + offset, sizeof block);
    if (findsSums) {
      total.Add(block);
    } else {
      total.count += block.count;
      total.nanCount += block.nanCount;
      total.least = std::min(total.least, block.least);
      total.greatest = std::max(total.greatest, block.greatest);
    }
  }
  return total;
}

} // namespace voxa::detail
