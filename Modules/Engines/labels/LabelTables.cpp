#include "Engines/labels/LabelTables.h"

namespace voxa::detail {

Box LabelSums::PixelsOf(const Box& box) const {
  Box pixels;
  for (int axis = 0; axis < 3; ++axis) {
    pixels.start[axis] = region.start[axis] + box.start[axis] * kBlock[axis];
    pixels.size[axis] = box.size[axis] * kBlock[axis];
  }
  return Intersect(pixels, region);
}

EngineFacts FactsOf(const Lookup& /*lookup*/) {
  return EngineFacts({Window{}}, 12).InAnyAxisOrder();
}

EngineFacts FactsOf(const LabelSums& sums) {
  const Mapped pixels{
      [&sums](const Box& box, const Box& input) { return Intersect(sums.PixelsOf(box), input); }};
  EngineFacts facts({pixels, pixels}, 16 * static_cast<double>(Box{{}, LabelSums::kBlock}.Pixels()),
                    PixelType::Float64);
  facts.bounds = [&sums](const Box& /*input*/) {
    Box blocks;
    std::transform(sums.region.size.begin(), sums.region.size.end(), LabelSums::kBlock.begin(),
                   blocks.size.begin(), DivideUp);
    return blocks;
  };
  facts.sample = [&sums](Task sample) {
    sample.output.box = sample.box = {{}, {1, 1, 1}};
    sample.SetInputBoxes(sums.PixelsOf(sample.box));
    return sample;
  };
  return facts;
}

} // namespace voxa::detail
