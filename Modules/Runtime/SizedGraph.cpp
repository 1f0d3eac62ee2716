#include "Runtime/SizedGraph.h"

#include <algorithm>

namespace voxa::detail {
namespace {

Box PartRead(const Access& access, const Box& box, const Box& bounds) {
  if (const auto* window = std::get_if<Window>(&access)) {
    return Intersect(Grow(box, window->radius), bounds);
  }
  const auto* mapped = std::get_if<Mapped>(&access);
  return mapped != nullptr ? mapped->part(box, bounds) : bounds;
}

/// Whether the last node only rounds what the one before it could store rounded.
bool EndsInNeedlessRounding(const Graph& graph) {
  if (graph.nodes.size() < 2) {
    return false;
  }
  const Node& last = graph.nodes.back();
  const Node& before = graph.nodes[graph.nodes.size() - 2];
  const PixelType type = graph.formats[last.output].type;
  return before.engine.Facts().canRound && last.inputs[0] == before.output &&
         graph.formats[before.output] == PixelFormat{PixelType::Float32} && Traits(type).bytes <= 2 &&
         last.engine.Facts().roundsWithin == std::array{Traits(type).lowest, Traits(type).highest} &&
         std::count(graph.outputs.begin(), graph.outputs.end(), before.output) == 0;
}

std::optional<Graph> Lower(const Graph& graph, bool onDevice) {
  std::optional<Graph> lowered;
  for (std::size_t place = graph.nodes.size(); place-- > 0;) {
    const auto& findParts = graph.nodes[place].engine.Facts().parts;
    const std::vector<EnginePart> parts =
        findParts ? findParts(onDevice, graph.formats[graph.nodes[place].output].type)
                  : std::vector<EnginePart>();
    if (parts.empty()) {
      continue;
    }
    std::vector<Node>& nodes = (lowered ? *lowered : lowered.emplace(graph)).nodes;
    auto node = nodes.begin() + static_cast<std::ptrdiff_t>(place);
    for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
      const Value between = lowered->formats.size();
      lowered->formats.push_back({parts[part].output});
      node = nodes.insert(node, {parts[part].engine, node->inputs, between, std::nullopt, node->margin}) + 1;
      node->inputs = {between};
    }
    node->engine = parts.back().engine;
  }
  if (EndsInNeedlessRounding(lowered ? *lowered : graph)) {
    std::vector<Node>& nodes = (lowered ? *lowered : lowered.emplace(graph)).nodes;
    const Value rounded = nodes.back().output;
    nodes.pop_back();
    nodes.back().output = rounded;
    nodes.back().rounds = true;
  }
  return lowered;
}

} // namespace

bool MapsFirstInput(const Graph& graph) {
  Value image = 0; // Or what windows have made of it.
  for (const Node& node : graph.nodes) {
    const EngineFacts& facts = node.engine.Facts();
    if (node.inputs[0] != image || facts.reads.empty()) {
      continue;
    }
    if (std::holds_alternative<Mapped>(facts.reads[0])) {
      return true;
    }
    const Extent reach = facts.Reach();
    image = std::count(reach.begin(), reach.end(), kWholeLine) == 0 ? node.output : image;
  }
  return false;
}

SizedGraph::SizedGraph(const Graph& graph, Lowering lowering, const std::vector<Array>& inputs,
                       const Box& others)
    : m_Graph(graph),
      m_Lowered(lowering == Lowering::None ? std::nullopt : Lower(graph, lowering == Lowering::ForDevice)),
      m_Values((*this)->formats.size()) {
  for (std::size_t input = 0; input < inputs.size() && input < graph.inputs.size(); ++input) {
    m_Values[graph.inputs[input]] = {inputs[input].host.box, {}, inputs[input].host.batch > 1};
    m_Batch = std::max(m_Batch, inputs[input].host.batch);
  }
  for (std::size_t input = inputs.size(); input < graph.inputs.size(); ++input) {
    m_Values[graph.inputs[input]].bounds = others;
  }
  for (std::size_t place = 0; place < (*this)->nodes.size(); ++place) {
    const Node& node = (*this)->nodes[place];
    m_Values[node.output] = {node.engine.Facts().OutputBounds(Bounds(node.inputs[0])), node.margin, true, 0,
                             true};
    if (node.counts) {
      m_Values[*node.counts] = {{{}, {1, 1, 1}}, {}, true, 0, false, true};
    }
    for (const Value input : node.inputs) {
      m_Values[input].lastUse = place;
    }
  }
  for (const Value output : m_Graph.outputs) {
    m_Values[output].isScratch = false;
  }
}

std::vector<Box> SizedGraph::Needed(const Box& box) const {
  std::vector<Box> needed(m_Values.size());
  for (const Value output : m_Graph.outputs) {
    needed[output] = Bounds(output) == Bounds(m_Graph.outputs.front()) ? box : Bounds(output);
  }
  for (auto node = (*this)->nodes.rbegin(); node != (*this)->nodes.rend(); ++node) {
    const std::vector<Access>& reads = node->engine.Facts().reads;
    Box& computed = needed[node->output];
    if (const Extent& overrun = node->engine.Facts().overrun; overrun != Extent{}) {
      computed = Intersect(Grow(computed, overrun), Grow(Bounds(node->output), node->margin));
    }
    for (std::size_t number = 0; number < node->inputs.size(); ++number) {
      const Value input = node->inputs[number];
      const Box bounds = Grow(Bounds(input), m_Values[input].margin);
      needed[input] = Enclose(needed[input], number < reads.size() ? PartRead(reads[number], computed, bounds)
                                                                   : Intersect(computed, bounds));
    }
  }
  return needed;
}

Task SizedGraph::TaskOf(const Node& node, const std::vector<Box>& needed) const {
  Task task{{}, Shape(node.output, needed[node.output]), needed[node.output], Bounds(node.inputs[0])};
  task.rounds = node.rounds;
  task.inputs.reserve(node.inputs.size());
  for (const Value input : node.inputs) {
    task.inputs.push_back(Shape(input, needed[input]));
  }
  if (node.counts) {
    task.counts = Shape(*node.counts, Bounds(*node.counts));
  }
  return task;
}

std::uint64_t SizedGraph::PreferredScratch(std::uint64_t usual) const {
  const auto overruns = [](const Node& node) { return node.engine.Facts().overrun != Extent{}; };
  return std::any_of((*this)->nodes.begin(), (*this)->nodes.end(), overruns) ? 8 * usual : usual;
}

Extent SizedGraph::TotalReach() const {
  Extent total{};
  for (const Node& node : (*this)->nodes) {
    const EngineFacts& facts = node.engine.Facts();
    const Extent before = total;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t reach = facts.overrun[axis] > 0 ? facts.overrun[axis] : facts.Reach()[axis];
      total[axis] = std::min(before[facts.axes[axis]] + reach, kWholeLine);
    }
  }
  return total;
}

} // namespace voxa::detail
