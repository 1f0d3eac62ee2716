#include "Engines/grid/Transposition.h"

#include <algorithm>

#include "Backends/OpenCL/launches/LaunchParts.h"

namespace voxa::detail {
namespace {

Box Transposed(const Box& box, const Transposition& transposition) {
  return {transposition.Reordered(box.start), transposition.Reordered(box.size)};
}

Extent StridesOf(const Box& box) {
  return {1, box.size[0], box.size[0] * box.size[1]};
}

template <typename Value>
void CopyPiece(TranspositionWalk walk, std::int64_t count, const Value* from, Value* to) {
  for (std::int64_t across = 0; across < walk.sizes[1];
       ++across, from += walk.inStrides[1], to += walk.outStrides[1]) {
    if (walk.inStrides[0] == 1 && walk.outStrides[0] == 1) {
      std::copy_n(from, count, to);
      continue;
    }
#pragma GCC unroll 8
    for (std::int64_t along = 0; along < count; ++along) {
      to[along * walk.outStrides[0]] = from[along * walk.inStrides[0]];
    }
  }
}

} // namespace

Transposition Transposition::Inverse() const {
  Transposition inverse{};
  for (int axis = 0; axis < 3; ++axis) {
    inverse.axes[axes[axis]] = axis;
  }
  return inverse;
}

TranspositionWalk::TranspositionWalk(const Transposition& transposition, const Task& task)
    : inFirst(task.inputs[0].box.Offset(Transposed(task.box, transposition.Inverse()).start)) {
  const int inRow = transposition.Inverse().axes[0];
  std::array<int, 3> order = {0, inRow, 3 - inRow};
  if (task.box.size[inRow] > task.box.size[0]) {
    std::swap(order[0], order[1]);
  }
  for (int place = 0; place < 3; ++place) {
    sizes[place] = task.box.size[order[place]];
    inStrides[place] = StridesOf(task.inputs[0].box)[transposition.axes[order[place]]];
    outStrides[place] = StridesOf(task.output.box)[order[place]];
  }
}

EngineFacts FactsOf(const Transposition& transposition) {
  const Mapped source{[inverse = transposition.Inverse()](const Box& box, const Box& /*bounds*/) {
    return Transposed(box, inverse);
  }};
  EngineFacts facts = EngineFacts({source}, 4).InAnyAxisOrder();
  facts.axes = transposition.axes;
  facts.bounds = [=](const Box& input) { return Transposed(input, transposition); };
  return facts;
}

void cpu::Run(const Transposition& transposition, const Task& task, const Threads& threads) {
  constexpr std::int64_t kPieceBytes = 16 << 10; // The short rows of a piece stay in the nearest cache.
  const TranspositionWalk walk(transposition, task);
  const auto bytes = static_cast<std::int64_t>(task.output.format.Bytes());
  const std::int64_t length = DivideUp(kPieceBytes, bytes * walk.sizes[1]);
  const std::int64_t pieces = DivideUp(walk.sizes[0], length);
  ParallelFor(threads, pieces * walk.sizes[2], [&](std::int64_t piece, int) {
    const std::int64_t first = piece % pieces * length;
    const auto offset = [&](const Extent& strides) {
      return first * strides[0] + piece / pieces * strides[2];
    };
    VisitPixelType(task.output.format.type, [&](auto zero) {
      using Pixel = decltype(zero);
      CopyPiece(walk, std::min(length, walk.sizes[0] - first),
                reinterpret_cast<const Pixel*>(task.inputs[0].host) + walk.inFirst + offset(walk.inStrides),
                reinterpret_cast<Pixel*>(task.output.At(task.box.start)) + offset(walk.outStrides));
    });
  });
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
