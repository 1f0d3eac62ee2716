#include "PassRunner.h"

#include <algorithm>

#include "Costs.h"
#include "Sketch.h"
#include "Slabs.h"

namespace voxa::detail {
namespace {

/// Adds a pass for each axis along which the window extends, z first, and returns the last one's slot.
Slot AddByAxis(Operation& operation, const SeparableWindow& window, Slot input, PixelFormat output) {
  const auto extends = [](std::int64_t radius) { return radius > 0; };
  const auto lastAxis =
      std::find_if(window.radius.begin(), window.radius.end(), extends) - window.radius.begin();
  double inputScale = window.inputScale;
  for (int axis = 2; axis >= 0; --axis) {
    if (window.radius[axis] == 0) {
      continue;
    }
    SeparableWindow line = window;
    line.radius = {};
    line.radius[axis] = window.radius[axis];
    line.weights = {};
    line.weights[axis] = window.weights[axis];
    line.inputScale = std::exchange(inputScale, 1);
    line.divisor = axis == lastAxis ? window.divisor : std::nullopt;
    const bool isStored = axis == lastAxis || window.convertsBetweenAxes;
    input = operation.Add(line, {input}, isStored ? output : PixelFormat{window.arithmetic});
  }
  return input;
}

} // namespace

Operation Lower(const Operation& operation, const Processor& processor) {
  Operation lowered(operation.input.type);
  std::vector<Slot> newSlots = {0};
  for (const Pass& pass : operation.passes) {
    std::vector<Slot> inputs;
    inputs.reserve(pass.inputs.size());
    for (const Slot input : pass.inputs) {
      inputs.push_back(newSlots[input]);
    }
    const auto* window = std::get_if<SeparableWindow>(&pass.engine);
    const bool splits =
        window != nullptr && window->radius != Extent{} && !processor.TakesWhole(*window, pass.output.type);
    newSlots.push_back(splits ? AddByAxis(lowered, *window, inputs[0], pass.output)
                              : lowered.Add(pass.engine, inputs, pass.output));
    lowered.passes.back().margin = pass.margin;
    lowered.passes.back().operands = pass.operands;
  }
  lowered.loop = operation.loop;
  lowered.operands = operation.operands;
  return lowered;
}

PassRunner::PassRunner(const Job& job, const Box& bounds, Processor& processor,
                       std::optional<double> deviceSlowness)
    : m_Bounds(bounds),
      m_Processor(processor),
      m_Operation(Lower(job.operation, processor)),
      m_Pacer(job, EstimateOperation(m_Operation, job.box, bounds, job.threads.count), processor,
              deviceSlowness) {}

void PassRunner::Run(const Volume& input, const std::vector<Volume>& operands, const Volume& output,
                     const Box& slab) {
  const std::vector<Box> boxes = NeededBoxes(m_Operation, slab, m_Bounds);
  const std::vector<Slot> lastUses = LastUses(m_Operation);
  std::vector<Volume> volumes(boxes.size());
  volumes.front() = input;
  // The output can hold an intermediate until the last pass, if that pass does not mind.
  bool isOutputFree =
      WorksInPlace(m_Operation.passes.back().engine) && (output.host == nullptr || output.host != input.host);

  for (Slot slot = 1; slot <= m_Operation.Last(); ++slot) {
    const Pass& pass = m_Operation.passes[slot - 1];
    Task task{{}, output, boxes[slot], m_Bounds};
    for (const Slot from : pass.inputs) {
      task.inputs.push_back(lastUses[from] == slot ? std::move(volumes[from]) : volumes[from]);
    }
    AddOperands(pass, operands, task);
    if (slot != m_Operation.Last()) {
      const Volume& first = task.inputs[0];
      const bool overwrites = WorksInPlace(pass.engine) && pass.inputs[0] != 0 &&
                              lastUses[pass.inputs[0]] == slot && first.format == pass.output &&
                              first.box == task.box;
      const bool borrows =
          !overwrites && isOutputFree && output.format == pass.output && output.box == task.box;
      isOutputFree = isOutputFree && !borrows;
      task.output = overwrites ? first : borrows ? output : m_Processor.Allocate(pass.output, task.box);
      volumes[slot] = task.output;
    }
    m_Pacer.Run(pass.engine, std::move(task));
  }
}

} // namespace voxa::detail
