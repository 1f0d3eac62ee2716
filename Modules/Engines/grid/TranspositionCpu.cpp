#include <algorithm>

#include "Engines/grid/Transposition.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cpu {
namespace {

/// One component of `count` pixels along the longer row.
template <typename Value>
void CopyPiece(TranspositionWalk walk, std::int64_t count, int components, const Value* from, Value* to) {
  const std::int64_t inStep = walk.inStrides[0] * components;
  const std::int64_t outStep = walk.outStrides[0] * components;
  for (std::int64_t across = 0; across < walk.sizes[1];
       ++across, from += walk.inStrides[1] * components, to += walk.outStrides[1] * components) {
    if (inStep == 1 && outStep == 1) {
      std::copy_n(from, count, to);
      continue;
    }
#pragma GCC unroll 8
    for (std::int64_t along = 0; along < count; ++along) {
      to[along * outStep] = from[along * inStep];
    }
  }
}

} // namespace

void Run(const Transposition& transposition, const Task& task, const Threads& threads) {
  constexpr std::int64_t kPieceBytes = 16 << 10; // The short rows of a piece stay in the nearest cache.
  const TranspositionWalk walk(transposition, task);
  const PixelFormat format = task.output.format;
  const std::int64_t length =
      DivideUp(kPieceBytes, static_cast<std::int64_t>(format.Bytes()) * walk.sizes[1]);
  const std::int64_t pieces = DivideUp(walk.sizes[0], length);
  ParallelFor(threads, pieces * walk.sizes[2], [&](std::int64_t piece, int) {
    const std::int64_t first = piece % pieces * length;
    const auto offset = [&](const Extent& strides) {
      return (first * strides[0] + piece / pieces * strides[2]) * format.components;
    };
    VisitPixelType(format.type, [&](auto zero) {
      using Value = decltype(zero);
      const auto* from = reinterpret_cast<const Value*>(task.inputs[0].host) +
                         walk.inFirst * format.components + offset(walk.inStrides);
      auto* to = reinterpret_cast<Value*>(task.output.At(task.box.start)) + offset(walk.outStrides);
      for (int component = 0; component < format.components; ++component) {
        CopyPiece(walk, std::min(length, walk.sizes[0] - first), format.components, from + component,
                  to + component);
      }
    });
  });
}

void RunTransposed(const Transposition& transposition, const Task& task, const Extent& radius,
                   const Threads& threads, const std::function<void(const Task&)>& run) {
  const Volume& input = task.inputs[0];
  const Box read = transposition.Reordered(Intersect(Grow(task.box, radius), input.box));
  Task transposed = task;
  transposed.box = transposition.Reordered(task.box);
  transposed.bounds = transposition.Reordered(task.bounds);
  transposed.inputs = {AllocateHostVolume(input.format, read)};
  transposed.output = AllocateHostVolume(task.output.format, transposed.box);
  Run(transposition, {{input}, transposed.inputs[0], read, task.bounds}, threads);
  run(transposed);
  Run(transposition.Inverse(), {{transposed.output}, task.output, task.box, transposed.bounds}, threads);
}

} // namespace voxa::detail::cpu
