#include "Sketch.h"

#include "Slabs.h"

namespace voxa::detail {

std::vector<Sketch> SketchTasks(const Operation& operation, const Box& box, const Box& bounds) {
  const std::vector<Box> boxes = NeededBoxes(operation, box, bounds);
  const auto volume = [&](Slot slot) {
    return Volume{operation.Format(slot), boxes[slot], nullptr, nullptr};
  };
  std::vector<Sketch> sketches;
  for (Slot slot = 1; slot <= operation.Last(); ++slot) {
    const Pass& pass = operation.passes[slot - 1];
    Task task{{}, volume(slot), boxes[slot], bounds};
    for (const Slot input : pass.inputs) {
      task.inputs.push_back(volume(input));
    }
    sketches.push_back({pass.engine, task});
  }
  if (operation.loop) {
    std::vector<Volume> registers(Loop::kRegisters);
    registers[0] = volume(operation.Last());
    for (const Assignment& assignment : operation.loop->round) {
      const Task task = TaskOf(assignment, registers);
      sketches.push_back({assignment.pass.engine, task, static_cast<double>(operation.loop->count)});
      registers[assignment.output] = task.output;
    }
  }
  return sketches;
}

Task TaskOf(const Assignment& assignment, const std::vector<Volume>& registers) {
  Task task;
  for (const Slot input : assignment.pass.inputs) {
    task.inputs.push_back(registers[input]);
  }
  task.bounds = task.box = task.inputs[0].box;
  if (std::holds_alternative<RowSum>(assignment.pass.engine)) {
    task.box = {{}, {task.box.size[1], task.box.size[2], 1}};
  }
  task.output = {assignment.pass.output, task.box, nullptr, nullptr};
  return task;
}

} // namespace voxa::detail
