#include "Engines/labels/LabelTables.h"

#include "Engines/statistics/Blocks.h"

namespace voxa::detail {

Box LabelSums::PixelsOf(const Box& box) const {
  return Blocks(region, kBlock).PixelsOf(box);
}

EngineFacts FactsOf(const Lookup& /*lookup*/) {
  return EngineFacts({Window{}}, 12).InAnyAxisOrder();
}

EngineFacts FactsOf(const LabelSums& sums) {
  const Mapped pixels{
      [&sums](const Box& box, const Box& input) { return Intersect(sums.PixelsOf(box), input); }};
  EngineFacts facts({pixels, pixels}, 16 * static_cast<double>(Box{{}, LabelSums::kBlock}.Pixels()),
                    PixelType::Float64);
  facts.bounds = [&sums](const Box& /*input*/) { return Blocks(sums.region, LabelSums::kBlock).Bounds(); };
  facts.sample = [&sums](Task sample) {
    sample.output.box = sample.box = {{}, {1, 1, 1}};
    sample.SetInputBoxes(sums.PixelsOf(sample.box));
    return sample;
  };
  return facts;
}

} // namespace voxa::detail
