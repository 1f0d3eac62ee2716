#include "Engines/expression/NarrowType.h"

namespace voxa::detail::cpu {
namespace {

using Kind = Formula::Kind;

bool IsWithin(const PixelTraits& type, double lowest, double highest) {
  return lowest >= type.lowest && highest <= type.highest;
}

/// Sums, products and bits may wrap round early, since the output keeps only their low bits. But then nothing
/// may compare them.
bool GivesSameLowBits(const Formula& formula, const PixelTraits& type) {
  const std::vector<Formula::Entry>& entries = formula.Entries();
  std::vector<bool> mayWrap(entries.size());
  for (std::size_t term = 0; term < entries.size(); ++term) {
    const auto& [kind, operands, constant] = entries[term];
    const bool readsWrapped = std::any_of(operands.begin(), operands.begin() + Formula::Facts(kind).arity,
                                          [&](Formula::Term operand) { return mayWrap[operand]; });
    bool isAllowed = false;
    switch (kind) {
      case Kind::Constant:
        isAllowed = IsWithin(type, constant, constant) && constant == std::floor(constant);
        break;
      case Kind::Add:
      case Kind::Subtract:
      case Kind::Multiply:
      case Kind::And:
      case Kind::Or:
      case Kind::Xor:
        isAllowed = Traits(formula.Arithmetic()).isInteger;
        mayWrap[term] = true;
        break;
      case Kind::Abs:
        isAllowed = !readsWrapped;
        mayWrap[term] = true;
        break;
      case Kind::Pixel:
      case Kind::Clamp:
      case Kind::Select:
      case Kind::IsLess:
      case Kind::IsGreater:
      case Kind::IsOutside:
      case Kind::Minimum:
      case Kind::Maximum:
        isAllowed = !readsWrapped;
        break;
      default:
        break;
    }
    if (!isAllowed) {
      return false;
    }
  }
  return true;
}

} // namespace

std::optional<PixelType> NarrowType(const Expression& expression, const Task& task) {
  const PixelTraits& output = Traits(task.output.format.type);
  if (!expression.counted.empty() || expression.formula.Entries()[expression.result].kind == Kind::Pixel) {
    return std::nullopt;
  }
  for (const PixelType type : {PixelType::UInt8, PixelType::Int16, PixelType::UInt16}) {
    const auto holds = [&](const Volume& input) {
      return IsWithin(Traits(type), Traits(input.format.type).lowest, Traits(input.format.type).highest);
    };
    if (output.bytes <= Traits(type).bytes && std::all_of(task.inputs.begin(), task.inputs.end(), holds) &&
        GivesSameLowBits(expression.formula, Traits(type))) {
      return type;
    }
  }
  return std::nullopt;
}

} // namespace voxa::detail::cpu
