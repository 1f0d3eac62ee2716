#include "Filters/labels/Parts.h"

#include "Engines/morphology/Morphology.h"
#include "Filters/Steps.h"

namespace voxa::detail {

std::array<bool, 3> AxesOf(int dimension) {
  return {true, true, dimension == 3};
}

std::array<bool, 3> LongAxesOf(const Grid& grid) {
  return {grid.size[0] > 1, grid.size[1] > 1, grid.size[2] > 1};
}

Value AddWhere(Graph& graph, Value mask, double chosen, Value image) {
  Formula formula = FormulaIn(CommonType(graph.Format(image).type, PixelType::UInt8));
  const Formula::Term test = formula.Pixel(1);
  const Formula::Term result = formula.Select(test, formula.Constant(chosen), kPixel);
  return graph.Add(Expression{formula, result}, {image, mask}, graph.Format(image));
}

Value AddHoles(Graph& graph, Value image, double wall, bool isInverse, bool isFull,
               const std::array<bool, 3>& axes) {
  Formula formula = FormulaIn(graph.Format(image).type);
  const Formula::Term differs = formula.IsOutside(kPixel, wall, wall);
  const Formula::Term isOpen = isInverse ? formula.IsOutside(differs, 1, 1) : differs;
  const Value open = graph.Add(Expression{formula, isOpen}, {image}, {PixelType::UInt8});
  const Value outside =
      graph.Add(ConnectedParts{isFull, axes, false, true, axes}, {open}, {PixelType::UInt8});

  Formula rest = FormulaIn(PixelType::UInt8);
  const Formula::Term isHole = rest.IsGreater(kPixel, rest.Pixel(1));
  return graph.Add(Expression{rest, isHole}, {open, outside}, {PixelType::UInt8});
}

Graph Numbering(PixelType input, const ConnectedParts& parts, PixelType output) {
  Graph graph(PixelFormat{input});
  graph.Add(parts, {0}, {output});
  graph.AddCounts(1);
  return graph;
}

Value AddNeighbourExtremum(Graph& graph, Value image, bool isGreatest, bool isFull,
                           const std::array<bool, 3>& axes) {
  const PixelTraits& type = Traits(graph.Format(image).type);
  Extremum extremum{isGreatest, isGreatest ? type.lowest : type.highest, {}};
  for (std::int64_t number = 0; number < 27; ++number) {
    const Extent offset = {number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
    const bool isAlongAxes = std::equal(offset.begin(), offset.end(), axes.begin(),
                                        [](std::int64_t step, bool has) { return has || step == 0; });
    if (isAlongAxes && (isFull || std::count(offset.begin(), offset.end(), 0) >= 2)) {
      extremum.offsets.push_back(offset);
    }
  }
  return graph.Add(extremum, {image}, graph.Format(image));
}

void RequireRoomFor(std::uint64_t components, PixelType type) {
  const double most = type == PixelType::Float32 ? 0x1p24 : Traits(type).highest;
  if (static_cast<double>(components) > most) {
    throw ArgumentError("there are " + std::to_string(components) + " components, but " + TypeName(type) +
                        " holds only " + FormatNumber(most));
  }
}

} // namespace voxa::detail
