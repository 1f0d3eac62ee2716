#include "Engines/expression/FormulaLaunch.h"

#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

/// Lists the terms that are computed from others, or else the rest, as calls of a macro.
void DefineTerms(Launch& launch, std::string_view name, const Formula& formula, bool areComputed) {
  launch.Define(name, "");
  int constants = 0;
  for (std::size_t term = 0; term < formula.Entries().size(); ++term) {
    auto [kind, operands, constant] = formula.Entries()[term];
    if ((kind >= Formula::Kind::Add) != areComputed) {
      continue;
    }
    (launch.options += "TERM(") += Formula::Facts(kind).name;
    const int first = kind == Formula::Kind::Constant ? ++constants : operands[0];
    for (const int number : {static_cast<int>(term), first, operands[1], operands[2]}) {
      launch.options += ',';
      launch.Append(number);
    }
    launch.options += ')';
  }
  launch.options += "END";
}

} // namespace

void DefineList(Launch& launch, std::string_view name, const std::vector<int>& numbers) {
  launch.Define(name, "");
  for (const int number : numbers) {
    launch.Append(number);
    launch.options += ',';
  }
  launch.options += '0';
}

void AddFormula(Launch& launch, const Formula& formula, const Task& task, const Box& visited,
                const Limits& limits) {
  using Kind = Formula::Kind;
  constexpr std::size_t kOtherArgumentBytes = 640;
  const std::vector<Formula::Entry>& entries = formula.Entries();
  std::vector<double> constants;
  constants.reserve(entries.size() + 1);
  constants.push_back(0); // So that the array is not empty.
  for (const Formula::Entry& entry : entries) {
    if (entry.kind == Kind::Constant) {
      constants.push_back(entry.constant);
    }
  }
  if (constants.size() * Traits(formula.Arithmetic()).bytes + kOtherArgumentBytes > limits.argumentBytes) {
    throw DeviceError("the expression has more numbers than the device's kernels can take");
  }
  DefineTerms(launch, "LOADED", formula, false);
  DefineTerms(launch, "COMPUTED", formula, true);
  launch.Define("TERMS", static_cast<std::int64_t>(entries.size()));
  launch.Define("CONSTANTS", static_cast<std::int64_t>(constants.size()));
  launch.Define("INPUT_COUNT", static_cast<std::int64_t>(task.inputs.size()));
  if (limits.dividesExactly && formula.Arithmetic() == PixelType::Float32 &&
      (formula.Has(Kind::Divide) || formula.Has(Kind::Sqrt))) {
    launch.options += " -cl-fp32-correctly-rounded-divide-sqrt"; // Or 6 / 3 might be less than 2.
  }

  std::vector<int> components;
  Argument& layouts = launch.arguments.emplace_back();
  for (const Volume& input : task.inputs) {
    launch.Define("IN" + std::to_string(components.size()), Traits(input.format.type).name);
    components.push_back(input.format.components);
    const Extent& size = input.box.size;
    layouts.bytes +=
        Argument::Value(Extent{size[0], size[0] * size[1], input.box.Offset(visited.start)}).bytes;
  }
  DefineList(launch, "COMPONENTS", components);
  const Box& first = task.inputs[0].box;
  const auto origin = [&](int axis) { return static_cast<double>(visited.start[axis] - first.start[axis]); };
  Fields fields;
  fields.Add(PixelType::Int32, {origin(0), origin(1), origin(2)});
  launch.arguments.push_back(fields.Add(formula.Arithmetic(), constants).AsValue());
}

} // namespace voxa::detail::opencl
