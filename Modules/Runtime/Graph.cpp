#include "voxa/detail/Graph.h"

#include "Core/Counts.h"

namespace voxa::detail {

Graph::Graph(PixelFormat input) {
  formats.reserve(8);
  AddInput(input);
}

Value Graph::AddInput(PixelFormat format) {
  formats.push_back(format);
  return inputs.emplace_back(formats.size() - 1);
}

Value Graph::Add(Engine engine, std::vector<Value> read, PixelFormat format) {
  formats.push_back(format);
  outputs = {formats.size() - 1};
  nodes.push_back({std::move(engine), std::move(read), outputs.front(), std::nullopt});
  return Last();
}

Value Graph::Append(const Graph& part, const std::vector<Value>& read) {
  std::vector<Value> renamed(part.formats.size());
  for (std::size_t input = 0; input < part.inputs.size(); ++input) {
    renamed[part.inputs[input]] = read.at(input);
  }
  for (Node node : part.nodes) {
    for (Value& input : node.inputs) {
      input = renamed[input];
    }
    renamed[node.output] = Add(node.engine, node.inputs, part.formats[node.output]);
    nodes.back().margin = node.margin;
  }
  return Last();
}

void Graph::AddCounts(std::size_t counts) {
  formats.push_back(CountsFormat(counts));
  nodes.back().counts = outputs.emplace_back(formats.size() - 1);
}

} // namespace voxa::detail
