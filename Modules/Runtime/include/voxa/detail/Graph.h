#pragma once

#include <optional>
#include <vector>

#include "voxa/detail/Box.h"
#include "voxa/detail/Engine.h"
#include "voxa/detail/PixelType.h"

namespace voxa::detail {

/// Names an image or a table within a graph. The first input is 0.
using Value = std::size_t;

struct Node {
  Engine engine;
  std::vector<Value> inputs;
  Value output;
  std::optional<Value> counts;
  Extent margin{};     ///< How far beyond the image its output is computed, where a later node reaches there.
  bool rounds = false; ///< Its task does. Only the runtime sets this.
};

/// A computation as plain data. What it reads, what it costs and how it is cut up all follow from the facts
/// of its engines.
struct Graph {
  std::vector<PixelFormat> formats; ///< Of each value.
  std::vector<Value> inputs;
  std::vector<Node> nodes; ///< Each reads only inputs and the outputs of earlier nodes.
  /// A run is asked for a box of the first. Any other with the same bounds is computed on that box too, and
  /// the rest are computed whole.
  std::vector<Value> outputs;
  /// The places of nodes before which the CPU finishes all earlier ones on the whole image. Each phase is
  /// then cut into slabs by itself, which saves memory where only some of them need whole lines along z.
  std::vector<std::size_t> phases;

  explicit Graph(PixelFormat input);

  Value AddInput(PixelFormat format);

  /// The new node's result becomes the graph's only output.
  Value Add(Engine engine, std::vector<Value> read, PixelFormat format);

  /// Adds the nodes of a graph that has no counts, with these values for its inputs. Its result becomes the
  /// only output.
  Value Append(const Graph& part, const std::vector<Value>& read);

  /// Gives the last node a table of this many counts, as a further output. See Core/Counts.h.
  void AddCounts(std::size_t counts);

  /// The next node begins a phase.
  void BeginPhase() { phases.push_back(nodes.size()); }

  /// The result of the last node, or else the first input.
  Value Last() const { return nodes.empty() ? 0 : nodes.back().output; }

  PixelFormat Format(Value value) const { return formats[value]; }
  PixelFormat OutputFormat() const { return formats[outputs.front()]; }
};

} // namespace voxa::detail
