#include "Runtime/CpuRun.h"

#include <algorithm>
#include <map>

#include "Runtime/Slabs.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {
namespace {

constexpr std::uint64_t kPreferredScratchBytes = std::uint64_t{128} << 20;

/// Members that take turns within this much scratch find it in the cache.
constexpr std::uint64_t kScratchBytesOfMembers = std::uint64_t{8} << 20;

std::vector<Volume> MembersOf(const std::vector<Array>& arrays, std::int64_t first, std::int64_t count) {
  std::vector<Volume> volumes(arrays.size());
  std::transform(arrays.begin(), arrays.end(), volumes.begin(),
                 [&](const Array& array) { return array.host.Members(first, count); });
  return volumes;
}

std::size_t RunInSlabs(const Graph& graph, const Box& box, Processor& processor, GraphRunner& runner,
                       const std::vector<Array>& inputs, std::vector<Array>& outputs) {
  SizedGraph sized(graph, Lowering::ForCpu, inputs);
  sized.SetBatch(1);
  for (std::size_t number = 0; number < outputs.size(); ++number) {
    Array& output = outputs[number];
    output = {sized.IsCounts(graph.outputs[number]) ? processor.AllocateTable(output.host) : output.host};
    EnsureHostBuffer(output.host);
  }

  std::uint64_t scratch = 0;
  const auto fits = [&](const SlabNeeds& needs) {
    scratch = std::max(scratch, needs.scratch);
    return needs.scratch <= sized.PreferredScratch(kPreferredScratchBytes);
  };
  const bool hasScratch = sized->nodes.size() > 1;
  const std::vector<Box> slabs =
      (hasScratch ? PlanSlabs(sized, box, fits) : std::nullopt).value_or(std::vector{box});
  const std::int64_t batch = outputs[0].host.batch;
  const std::int64_t together =
      scratch == 0 ? batch : std::max<std::int64_t>(kScratchBytesOfMembers / scratch, 1);
  for (std::int64_t first = 0; first < batch; first += together) {
    const std::int64_t count = std::min(together, batch - first);
    sized.SetBatch(count);
    for (const Box& slab : slabs) {
      std::vector<Volume> results = MembersOf(outputs, first, count);
      runner.Run(sized, sized.Needed(slab), MembersOf(inputs, first, count), results);
    }
  }
  return slabs.size();
}

bool IsRead(Value value, const std::vector<Node>& nodes, std::size_t from, std::size_t to) {
  return std::any_of(nodes.data() + from, nodes.data() + to, [=](const Node& node) {
    return std::count(node.inputs.begin(), node.inputs.end(), value) != 0;
  });
}

/// The nodes from `begin` to before `end`. It gives whatever the later ones read.
Graph PhaseOf(const Graph& graph, std::size_t begin, std::size_t end, const std::map<Value, Array>& known) {
  Graph phase = graph;
  phase.nodes.assign(graph.nodes.data() + begin, graph.nodes.data() + end);
  phase.inputs.clear();
  for (const auto& [value, array] : known) {
    if (IsRead(value, graph.nodes, begin, end)) {
      phase.inputs.push_back(value);
    }
  }
  if (end < graph.nodes.size()) {
    phase.outputs.clear();
    for (const Node& node : phase.nodes) {
      if (IsRead(node.output, graph.nodes, end, graph.nodes.size())) {
        phase.outputs.push_back(node.output);
      }
    }
  }
  return phase;
}

} // namespace

std::size_t RunOnCpu(const Graph& graph, const Box& box, Processor& processor, GraphRunner& runner,
                     const std::vector<Array>& inputs, std::vector<Array>& outputs) {
  if (graph.phases.empty()) {
    return RunInSlabs(graph, box, processor, runner, inputs, outputs);
  }
  const SizedGraph sized(graph, Lowering::None, inputs);
  std::map<Value, Array> known;
  for (std::size_t number = 0; number < inputs.size(); ++number) {
    known[graph.inputs[number]] = inputs[number];
  }
  for (std::size_t index = 0;; ++index) {
    const bool isLast = index == graph.phases.size();
    const std::size_t end = isLast ? graph.nodes.size() : graph.phases[index];
    const Graph phase = PhaseOf(graph, index == 0 ? 0 : graph.phases[index - 1], end, known);
    std::vector<Array> read;
    for (const Value value : phase.inputs) {
      read.push_back(known.at(value));
      if (sized.LastUse(value) < end) {
        known.erase(value);
      }
    }
    if (isLast) {
      return RunInSlabs(phase, box, processor, runner, read, outputs);
    }
    std::vector<Array> results;
    results.reserve(phase.outputs.size());
    for (const Value value : phase.outputs) {
      results.push_back({sized.Shape(value, sized.Bounds(value))});
    }
    RunInSlabs(phase, sized.Bounds(phase.outputs[0]), processor, runner, read, results);
    for (std::size_t number = 0; number < results.size(); ++number) {
      known[phase.outputs[number]] = std::move(results[number]);
    }
  }
}

} // namespace voxa::detail
