#include "Engines/expression/FormulaLaunch.h"

#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

/// Appends a call of the macro that finds a term.
void AppendTerm(std::string& list, Formula::Kind kind, std::size_t term, const std::array<int, 3>& operands) {
  (list += "TERM(") += Formula::Facts(kind).name;
  (list += ',') += std::to_string(term);
  for (const int operand : operands) {
    (list += ',') += std::to_string(operand);
  }
  list += ')';
}

} // namespace

void DefineList(Launch& launch, std::string_view name, const std::vector<int>& numbers) {
  launch.Define(name, "");
  for (const int number : numbers) {
    (launch.options += std::to_string(number)) += ',';
  }
  launch.options += '0';
}

void AddFormula(Launch& launch, const Formula& formula, const Task& task, const Box& visited,
                const Limits& limits) {
  using Kind = Formula::Kind;
  constexpr std::size_t kOtherArgumentBytes = 640;
  std::string loaded;
  std::string computed;
  std::vector<double> constants = {0}; // So that the array is not empty.
  const std::vector<Formula::Entry>& entries = formula.Entries();
  for (std::size_t term = 0; term < entries.size(); ++term) {
    auto [kind, operands, constant] = entries[term];
    if (kind == Kind::Constant) {
      operands[0] = static_cast<int>(constants.size());
      constants.push_back(constant);
    }
    AppendTerm(kind < Kind::Add ? loaded : computed, kind, term, operands);
  }
  if (constants.size() * Traits(formula.Arithmetic()).bytes + kOtherArgumentBytes > limits.argumentBytes) {
    throw DeviceError("the expression has more numbers than the device's kernels can take");
  }
  launch.Define("LOADED", loaded + "END");
  launch.Define("COMPUTED", computed + "END");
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
  Fields fields;
  for (int axis = 0; axis < 3; ++axis) {
    fields.Add(PixelType::Int32, {static_cast<double>(visited.start[axis] - first.start[axis])});
  }
  launch.arguments.push_back(fields.Add(formula.Arithmetic(), constants).AsValue());
}

} // namespace voxa::detail::opencl
