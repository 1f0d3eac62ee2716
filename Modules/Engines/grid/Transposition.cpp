#include "Engines/grid/Transposition.h"

#include <algorithm>

#include "Backends/OpenCL/launches/LaunchParts.h"

namespace voxa::detail {

std::optional<Transposition> Transposition::ForShortRows(const Extent& size, std::int64_t longestShortRow) {
  constexpr std::int64_t kShortestLongRow = 96;
  if (size[0] > longestShortRow || std::max(size[1], size[2]) < kShortestLongRow) {
    return std::nullopt;
  }
  return size[2] == 1                  ? Transposition{{1, 0, 2}}
         : size[1] >= kShortestLongRow ? Transposition{{1, 2, 0}}
                                       : Transposition{{2, 1, 0}};
}

Transposition Transposition::Inverse() const {
  Transposition inverse{};
  for (int axis = 0; axis < 3; ++axis) {
    inverse.axes[axes[axis]] = axis;
  }
  return inverse;
}

TranspositionWalk::TranspositionWalk(const Transposition& transposition, const Task& task)
    : inFirst(task.inputs[0].box.Offset(transposition.Inverse().Reordered(task.box).start)) {
  const int inRow = transposition.Inverse().axes[0];
  std::array<int, 3> order = {0, inRow, 3 - inRow};
  if (task.box.size[inRow] > task.box.size[0]) {
    std::swap(order[0], order[1]);
  }
  for (int place = 0; place < 3; ++place) {
    sizes[place] = task.box.size[order[place]];
    inStrides[place] = task.inputs[0].box.Strides()[transposition.axes[order[place]]];
    outStrides[place] = task.output.box.Strides()[order[place]];
  }
}

EngineFacts FactsOf(const Transposition& transposition) {
  const Mapped source{[inverse = transposition.Inverse()](const Box& box, const Box& /*bounds*/) {
    return inverse.Reordered(box);
  }};
  EngineFacts facts = EngineFacts({source}, 4).InAnyAxisOrder();
  facts.axes = transposition.axes;
  facts.bounds = [=](const Box& input) { return transposition.Reordered(input); };
  return facts;
}

opencl::Launch opencl::MakeLaunch(const Transposition& transposition, const Task& task,
                                  const Limits& limits) {
  const TranspositionWalk walk(transposition, task);
  const TileShape tile = ChooseTile(kPixelTiles, limits);
  Launch launch = StartLaunch("transposition", task, task.output.format.type, limits, tile.threads);
  launch.groups = DivideUp(walk.sizes[0], tile.threads) * walk.sizes[2];
  launch.arguments.push_back(Argument::Value(walk));
  return launch;
}

} // namespace voxa::detail
