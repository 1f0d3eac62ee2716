#include "Engines/splines/BiasPass.h"

namespace voxa::detail {

EngineFacts FactsOf(const BiasPass& pass) {
  constexpr double kStepsPerPixel = 50;
  const bool givesImage = pass.kind == BiasPass::Kind::Residual;
  EngineFacts facts({Window{{kWholeLine, kWholeLine, kWholeLine}}, Whole{}, Whole{}},
                    kStepsPerPixel * (givesImage ? 1 : BiasPass::kBlockPixels * BiasPass::kBlockLayers),
                    PixelType::Float32);
  const auto bounds = [&pass, givesImage](const Box& image) {
    return givesImage ? image : Box{{}, {pass.LayersOf(image).Blocks(), 1, 1}};
  };
  facts.bounds = bounds;
  facts.sample = [&pass, givesImage, bounds](const Task& real) {
    Task sample = real;
    sample.bounds = Intersect(real.bounds, {real.bounds.start, {70, 35, 5}});
    sample.output.box = sample.box = bounds(sample.bounds);
    for (std::size_t number = 0; number < sample.inputs.size(); ++number) {
      sample.inputs[number].box = sample.bounds;
      if (number == 1 || (number == 2 && !givesImage)) {
        sample.inputs[number].box.size[pass.axis] = real.inputs[number].box.size[pass.axis];
      }
    }
    return sample;
  };
  return facts;
}

} // namespace voxa::detail
