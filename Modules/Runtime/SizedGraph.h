#pragma once

#include <optional>
#include <vector>

#include "Core/EngineFacts.h"
#include "voxa/detail/Graph.h"

namespace voxa::detail {

/// Where a graph runs decides which of its engines are replaced by their parts.
enum class Lowering { None, ForCpu, ForDevice };

/// Whether a node reads a part of the first input that does not lie around the output, perhaps after it is
/// smoothed.
bool MapsFirstInput(const Graph& graph);

/// A graph with the sizes of its inputs, and so of all its values.
class SizedGraph {
public:
  /// The graph must outlive this. The inputs need no pixels. Any that are missing have the box `others`.
  SizedGraph(const Graph& graph, Lowering lowering, const std::vector<Array>& inputs, const Box& others = {});

  const Graph& operator*() const { return m_Lowered ? *m_Lowered : m_Graph; }
  const Graph* operator->() const { return &**this; }

  /// From now on, each batch has this many members.
  void SetBatch(std::int64_t members) { m_Batch = members; }

  /// The box within which a value exists, less any margin.
  const Box& Bounds(Value value) const { return m_Values[value].bounds; }

  /// A box of the value, without pixels.
  Volume Shape(Value value, const Box& box) const {
    return {(*this)->formats[value], box, nullptr, nullptr, m_Values[value].isBatch ? m_Batch : 1};
  }

  /// For each value, the box that computing `box` of the first output needs.
  std::vector<Box> Needed(const Box& box) const;

  /// Without pixels.
  Task TaskOf(const Node& node, const std::vector<Box>& needed) const;

  /// Whether it is neither an input nor an output.
  bool IsScratch(Value value) const { return m_Values[value].isScratch; }

  bool IsCounts(Value value) const { return m_Values[value].isCounts; }

  /// The place of the last node that reads it.
  std::size_t LastUse(Value value) const { return m_Values[value].lastUse; }

  /// The scratch that a slab should stay within. It is more than usual where thin slabs would be mostly
  /// overrun.
  std::uint64_t PreferredScratch(std::uint64_t usual) const;

  /// How far all the windows reach together, along the output's axes.
  Extent TotalReach() const;

private:
  struct Facts {
    Box bounds;
    Extent margin{};
    bool isBatch = true;
    std::size_t lastUse = 0;
    bool isScratch = false;
    bool isCounts = false;
  };

  const Graph& m_Graph;
  std::optional<Graph> m_Lowered; ///< Where that differs.
  std::int64_t m_Batch = 1;
  std::vector<Facts> m_Values;
};

} // namespace voxa::detail
