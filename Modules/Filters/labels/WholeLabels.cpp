#include "Filters/labels/WholeLabels.h"

#include "Filters/Steps.h"
#include "Filters/pointwise/Formulas.h"

namespace voxa::detail {

Array AsWholeLabels(Workspace& workspace, const Array& labels, const std::string& name) {
  const PixelType real = labels.host.format.type;
  if (Traits(real).isInteger) {
    return labels;
  }
  const Moments range = workspace.Survey({labels})({{real}, {}, false}).moments;
  const PixelType type = range.least < 0 ? PixelType::Int32 : PixelType::UInt32;
  if (range.least < Traits(type).lowest || range.greatest > Traits(type).highest) {
    throw ArgumentError(name + " runs from " + FormatNumber(range.least) + " to " +
                        FormatNumber(range.greatest) + ", but labels have at most 32 bits");
  }
  Formula formula = FormulaIn(real);
  const Formula::Term whole = formula.Apply(Formula::Kind::Floor, kPixel);
  const Formula::Term isFraction =
      formula.IsOutside(formula.Apply(Formula::Kind::Subtract, kPixel, whole), 0, 0);
  Graph graph(PixelFormat{real});
  AddExpression(graph, {formula, whole, {isFraction}}, type);
  const auto [converted, counts] = workspace.Run(graph, {labels});
  if (counts[0] != 0) {
    throw ArgumentError(name + " is no image of labels: " + std::to_string(counts[0]) +
                        " of its pixels are not whole numbers");
  }
  return converted;
}

} // namespace voxa::detail
