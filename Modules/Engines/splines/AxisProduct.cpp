#include "Engines/splines/AxisProduct.h"

namespace voxa::detail {

EngineFacts FactsOf(const AxisProduct& product) {
  const int axis = product.axis;
  const BandMatrix& matrix = *product.matrix;
  const Mapped columns{[axis, &matrix](Box box, const Box& input) {
    const std::int64_t first = matrix.First(box.start[axis]);
    box.size[axis] = matrix.First(box.End(axis) - 1) + matrix.width - first;
    box.start[axis] = first;
    return Intersect(box, input);
  }};
  EngineFacts facts({columns}, 4 + 2 * static_cast<double>(matrix.width));
  facts.bounds = [axis, &matrix](Box input) {
    input.start[axis] = matrix.start;
    input.size[axis] = matrix.Rows();
    return input;
  };
  facts.sample = [columns](const Task& real) {
    Task sample = real;
    sample.output.box = sample.box = Intersect(real.box, {real.box.start, kSampleSize});
    sample.inputs[0].box = columns.part(sample.box, real.inputs[0].box);
    return sample;
  };
  return facts;
}

} // namespace voxa::detail
