#include "Engines/expression/Expression.h"
#include "Engines/expression/FormulaLaunch.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Expression& expression, const Task& task, const Limits& limits) {
  const Task joined = JoinRows(AsScalars(task));
  const std::size_t widest =
      std::max<std::size_t>(WidestValueBytes(task.inputs), Traits(task.output.format.type).bytes);
  Launch launch =
      StartLanes("expression", joined, expression.formula.Arithmetic(), limits, ExpressionLanesFor(widest));
  AddFormula(launch, expression.formula, joined, joined.box, limits);
  const std::optional<std::array<double, 2>> choices = expression.Choices();
  launch.Define("CHOOSES", choices.has_value());
  launch.Define("RESULT",
                choices ? expression.formula.Entries()[expression.result].operands[0] : expression.result);
  const auto [ifSo, otherwise] = choices.value_or(std::array<double, 2>{});
  launch.arguments.push_back(Fields().Add(task.output.format.type, {ifSo, otherwise}).AsValue());
  DefineList(launch, "COUNTED", expression.counted);
  launch.Define("COUNTED_COUNT", static_cast<std::int64_t>(expression.counted.size()));
  if (!expression.counted.empty()) {
    launch.arguments.push_back(Argument::Pixels(task.counts));
  }
  return launch;
}

Launch MakeLaunch(const Reduce& reduce, const Task& task, const Limits& limits) {
  const PixelType work = reduce.formula.Arithmetic();
  const TileShape tile = ChooseTile(kSumTiles, limits, [&](const TileShape& shape) {
    return shape.threads * reduce.summed.size() * Traits(work).bytes;
  });
  Launch launch = StartLaunch("reduce", task, work, limits, tile.threads);
  launch.groups = CountGroups(task.box, {tile.Height(), 1, 1});
  launch.Define("GROUP_X", tile.width);
  AddFormula(launch, reduce.formula, task, Reduce::RowsOf(task.box, task.inputs[0].box), limits);
  DefineList(launch, "SUMMED", reduce.summed);
  launch.Define("SUMMED_COUNT", static_cast<std::int64_t>(reduce.summed.size()));
  launch.arguments.push_back(Fields().Add(work, {reduce.gain}).AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
