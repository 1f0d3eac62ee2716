#include "Filters/pointwise/Formulas.h"

namespace voxa::detail {

bool Holds(PixelType wide, PixelType narrow) {
  const bool hasRange =
      Traits(wide).lowest <= Traits(narrow).lowest && Traits(wide).highest >= Traits(narrow).highest;
  return wide == narrow || wide == PixelType::Float64 ||
         (Traits(narrow).isInteger && hasRange && (Traits(wide).isInteger || Traits(narrow).bytes <= 2));
}

PixelType CommonType(PixelType a, PixelType b) {
  for (const PixelType type : {a, b, PixelType::Int16, PixelType::Int32}) {
    if (Holds(type, a) && Holds(type, b)) {
      return type;
    }
  }
  return PixelType::Float64;
}

Formula FormulaIn(PixelType arithmetic) {
  Formula formula(arithmetic);
  formula.Pixel();
  return formula;
}

void AddExpression(Graph& graph, Expression expression, PixelType output) {
  const std::size_t counts = expression.counted.size();
  graph.Add(std::move(expression), {graph.Last()}, {output, graph.Format(graph.Last()).components});
  if (counts > 0) {
    graph.AddCounts(counts);
  }
}

Operation Applying(Expression expression, const ImageFacts& images) {
  Operation operation(images.input);
  AddExpression(operation, std::move(expression), images.output);
  return operation;
}

Graph GraphOf(const std::vector<Array>& images) {
  Graph graph(images[0].host.format);
  for (std::size_t place = 1; place < images.size(); ++place) {
    graph.AddInput(images[place].host.format);
  }
  return graph;
}

Graph Copying(PixelFormat format) {
  Graph graph(format);
  AddExpression(graph, {FormulaIn(format.type), kPixel}, format.type);
  return graph;
}

} // namespace voxa::detail
