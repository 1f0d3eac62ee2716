#include "Runtime/GraphRunner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "Runtime/Slabs.h"

namespace voxa::detail {
namespace {

bool HasShapeOf(const Volume& volume, const Volume& shape) {
  return volume.HasPixels() && volume.format == shape.format && volume.box == shape.box &&
         volume.batch == shape.batch;
}

} // namespace

GraphRunner::GraphRunner(Processor& processor, std::optional<double> deviceSlowness,
                         const RunOptions& options, const Estimate& work)
    : m_Processor(processor),
      m_DeviceSlowness(deviceSlowness),
      m_Options(options),
      m_Speeds(options),
      m_Work(work) {}

void GraphRunner::Run(const SizedGraph& graph, const std::vector<Box>& needed,
                      const std::vector<Volume>& inputs, std::vector<Volume>& outputs,
                      const Allocator& allocate) {
  std::vector<Volume> volumes(needed.size());
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    volumes[graph->inputs[input]] = inputs[input];
  }
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    volumes[graph->outputs[output]] = outputs[output];
  }

  // The last node's output can hold an intermediate until then, if that node does not mind.
  Volume spare = volumes[graph->Last()];
  if (!graph->nodes.back().engine.Facts().worksInPlace ||
      (spare.host != nullptr && spare.host == inputs[0].host)) {
    spare = {};
  }
  // Scratch that has served. The idle cache may be too small for it, and new memory is slow to come by.
  std::vector<Volume> unused;
  const auto provide = [&](const Volume& shape) {
    if (!unused.empty() && HasShapeOf(unused.back(), shape)) {
      Volume volume = std::move(unused.back());
      unused.pop_back();
      return volume;
    }
    unused.clear();
    return allocate ? allocate(shape) : m_Processor.Allocate(shape);
  };
  for (std::size_t place = 0; place < graph->nodes.size(); ++place) {
    const Node& node = graph->nodes[place];
    const auto endsHere = [&](Value value) {
      return graph.IsScratch(value) && graph.LastUse(value) == place;
    };
    Task task = graph.TaskOf(node, needed);
    std::transform(node.inputs.begin(), node.inputs.end(), task.inputs.begin(),
                   [&](Value input) { return volumes[input]; });

    Volume& output = volumes[node.output];
    if (graph.IsScratch(node.output)) {
      const bool overwrites = node.engine.Facts().worksInPlace && endsHere(node.inputs[0]) &&
                              HasShapeOf(task.inputs[0], task.output);
      output = overwrites                       ? task.inputs[0]
               : HasShapeOf(spare, task.output) ? std::exchange(spare, {})
                                                : Volume{};
    }
    if (!output.HasPixels()) {
      output = provide(task.output);
    }
    task.output = output;
    if (node.counts) {
      Volume& counts = volumes[*node.counts];
      task.counts = counts = counts.HasPixels() ? counts : m_Processor.AllocateTable(task.counts);
    }
    for (const Value input : node.inputs) {
      if (!endsHere(input)) {
        continue;
      }
      Volume ended = std::exchange(volumes[input], {});
      if (!allocate && ended.memory && ended.memory != output.memory &&
          ended.memory != volumes[graph->Last()].memory) {
        unused.push_back(std::move(ended));
      }
    }
    RunInPieces(node.engine, std::move(task));
  }
  std::transform(graph->outputs.begin(), graph->outputs.end(), outputs.begin(),
                 [&](Value output) { return volumes[output]; });
}

void GraphRunner::CheckIn() const {
  if (m_Options.progress) {
    // Halos are computed more than once, so the estimate can be overrun.
    m_Options.progress(std::min(m_DoneSeconds / Seconds(m_Work), 0.99));
  }
}

void GraphRunner::RunInPieces(const Engine& engine, Task task) {
  constexpr double kPieceSeconds = 0.025;
  constexpr double kLongestPieceSeconds = 0.2;
  constexpr double kFewestPixels = 4096; // Unless they would take longer than that.
  const auto pixels = static_cast<double>(task.box.Pixels());
  const double seconds = Seconds(EstimateTask(engine, task, m_Speeds));
  const double fewest = std::clamp(pixels * kLongestPieceSeconds / seconds, 1.0, kFewestPixels);
  const double piecePixels = std::max(pixels * std::min(1.0, kPieceSeconds / seconds), fewest);

  for (const Box& piece : CutIntoPieces(task.box, std::llround(piecePixels), engine.Facts().Reach())) {
    task.box = piece;
    m_Processor.Run(engine, task);
    const double share = seconds * static_cast<double>(piece.Pixels()) / pixels;
    m_DoneSeconds += share;
    m_QueuedSeconds += share;
    if (m_QueuedSeconds > kPieceSeconds / 2) {
      m_Processor.Finish();
      m_QueuedSeconds = 0;
    }
    CheckIn();
  }
}

double GraphRunner::Seconds(const Estimate& estimate) const {
  return m_DeviceSlowness ? estimate.device * *m_DeviceSlowness : estimate.cpu;
}

} // namespace voxa::detail
