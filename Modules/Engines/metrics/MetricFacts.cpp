#include <algorithm>
#include <cmath>

#include "Engines/metrics/Parzen.h"
#include "Engines/metrics/Probe.h"

namespace voxa::detail {
namespace {

Box SampleOfDomain(const Box& domain) {
  return Intersect(domain, {domain.start, kSampleSize});
}

} // namespace

EngineFacts FactsOf(const Probe& probe) {
  EngineFacts facts({Window{}, Whole{}, Window{}},
                    (probe.givesValues ? 100 : 400) / (probe.isRough ? 2.0 : 1.0), PixelType::Float64);
  // The sample's image lies where its points go.
  facts.sample = [&probe](Task sample) {
    sample.output.box = sample.box = SampleOfDomain(sample.bounds);
    sample.SetInputBoxes(sample.box);
    const Triple index = probe.toIndex(probe.toImage(probe.toPoint(ToTriple(sample.box.start))));
    for (int axis = 0; axis < probe.dimension; ++axis) {
      sample.inputs[1].box.start[axis] = std::llround(std::fmin(std::fmax(index[axis], -1e6), 1e6)) - 7;
      sample.inputs[1].box.size[axis] = 15;
    }
    return sample;
  };
  return facts;
}

EngineFacts FactsOf(const JointHistogram& histogram) {
  const Box table{{}, {histogram.Columns(), histogram.parzen.Cells(), 1}};
  const double steps = (histogram.dimension > 0 ? 120 : 50) * static_cast<double>(histogram.points);
  EngineFacts facts({Window{{kWholeLine, kWholeLine, kWholeLine}}, Whole{}, Whole{}, Whole{}},
                    steps / static_cast<double>(table.Pixels()), PixelType::Float64);
  facts.bounds = [table](const Box& /*domain*/) { return table; };
  facts.sample = [](Task sample) {
    sample.SetInputBoxes(SampleOfDomain(sample.bounds));
    return sample;
  };
  return facts;
}

EngineFacts FactsOf(const ParzenWeights& /*weights*/) {
  return {{}, 50, PixelType::Float64};
}

} // namespace voxa::detail
