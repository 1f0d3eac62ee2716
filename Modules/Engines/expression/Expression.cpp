#include "Engines/expression/Expression.h"

namespace voxa::detail {

std::optional<std::array<double, 2>> Expression::Choices() const {
  const std::vector<Formula::Entry>& entries = formula.Entries();
  if (entries[result].kind != Formula::Kind::Select) {
    return std::nullopt;
  }
  const Formula::Entry& ifSo = entries[entries[result].operands[1]];
  const Formula::Entry& otherwise = entries[entries[result].operands[2]];
  return ifSo.kind == Formula::Kind::Constant && otherwise.kind == Formula::Kind::Constant
             ? std::optional(std::array{ifSo.constant, otherwise.constant})
             : std::nullopt;
}

Task AsScalars(Task task) {
  const int components = task.output.format.components;
  if (components == 1) {
    return task;
  }
  const auto widen = [=](Box& box) {
    box.start[0] *= components;
    box.size[0] *= components;
  };
  const auto flatten = [&](Volume& volume) {
    widen(volume.box);
    volume.format.components = 1;
  };
  widen(task.box);
  flatten(task.output);
  std::for_each(task.inputs.begin(), task.inputs.end(), flatten);
  return task;
}

Reduce SumOfRows(PixelFormat format, double gain, std::int64_t length) {
  Reduce reduce{Formula(format.type), {}, gain, length};
  for (int component = 0; component < format.components; ++component) {
    reduce.summed.push_back(reduce.formula.Pixel(0, component));
  }
  return reduce;
}

EngineFacts FactsOf(const Expression& expression) {
  const Formula& formula = expression.formula;
  EngineFacts facts = EngineFacts({}, formula.Steps() * Slowdown(formula.Arithmetic()), formula.Arithmetic())
                          .InPlace()
                          .InAnyAxisOrder();
  const std::vector<Formula::Entry>& entries = formula.Entries();
  facts.onlyConverts = entries.size() == 1 && entries[0].kind == Formula::Kind::Pixel;
  if (const Formula::Entry& result = entries[expression.result];
      result.kind == Formula::Kind::Round && entries[result.operands[0]].kind == Formula::Kind::Pixel &&
      entries.size() == 4 && expression.counted.empty()) {
    facts.roundsWithin = {entries[result.operands[1]].constant, entries[result.operands[2]].constant};
  }
  return facts;
}

EngineFacts FactsOf(const Reduce& reduce) {
  const std::int64_t reach = reduce.formula.Has(Formula::Kind::SquaredGradient) ? 1 : 0;
  const Mapped rows{[reach](const Box& box, const Box& input) {
    return Intersect(Grow(Reduce::RowsOf(box, input), {0, reach, reach}), input);
  }};
  EngineFacts facts(
      std::vector<Access>(Formula::kMostInputs, rows),
      reduce.formula.Steps() * Slowdown(reduce.formula.Arithmetic()) * static_cast<double>(reduce.length),
      reduce.formula.Arithmetic());
  facts.bounds = [](const Box& input) {
    return Box{{input.start[1], input.start[2], 0}, {input.size[1], input.size[2], 1}};
  };
  return facts;
}

} // namespace voxa::detail
