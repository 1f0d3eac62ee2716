#include "Sketch.h"

#include "Slabs.h"

namespace voxa::detail {

std::vector<Sketch> SketchTasks(const Operation& operation, const Box& box, const Box& bounds) {
  const std::vector<Box> boxes = NeededBoxes(operation, box, bounds);
  const auto volume = [&](Slot slot) {
    return Volume{operation.Format(slot), boxes[slot], nullptr, nullptr};
  };
  std::vector<Volume> operands;
  operands.reserve(operation.operands.size());
  for (const MirroredVolume& operand : operation.operands) {
    operands.push_back({operand.host.format, operand.host.box, nullptr, nullptr});
  }
  std::vector<Sketch> sketches;
  for (Slot slot = 1; slot <= operation.Last(); ++slot) {
    const Pass& pass = operation.passes[slot - 1];
    Task task{{}, volume(slot), boxes[slot], bounds};
    for (const Slot input : pass.inputs) {
      task.inputs.push_back(volume(input));
    }
    AddOperands(pass, operands, task);
    sketches.push_back({pass.engine, task});
  }
  if (operation.loop) {
    std::vector<Volume> registers(Loop::kRegisters);
    registers[0] = volume(operation.Last());
    registers[Loop::kInput] = {operation.input, bounds, nullptr, nullptr};
    for (const Assignment& assignment : operation.loop->round) {
      const Task task = TaskOf(assignment, registers, operands);
      sketches.push_back({assignment.pass.engine, task, static_cast<double>(operation.loop->count)});
      registers[assignment.output] = task.output;
    }
  }
  return sketches;
}

void AddOperands(const Pass& pass, const std::vector<Volume>& operands, Task& task) {
  for (const std::size_t operand : pass.operands) {
    task.inputs.push_back(operands[operand]);
  }
}

Task TaskOf(const Assignment& assignment, const std::vector<Volume>& registers,
            const std::vector<Volume>& operands) {
  Task task;
  for (const Slot input : assignment.pass.inputs) {
    task.inputs.push_back(registers[input]);
  }
  AddOperands(assignment.pass, operands, task);
  task.bounds = task.inputs[0].box;
  task.box = OutputBounds(assignment.pass.engine, task.bounds);
  task.output = {assignment.pass.output, task.box, nullptr, nullptr};
  return task;
}

} // namespace voxa::detail
