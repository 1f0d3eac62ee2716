// The LineExtremum engine, after van Herk, Gil and Werman: a window is the end of one block of its own length and
// the start of the next. A work-item takes one block. The host defines IS_GREATEST.

#include "common.cl"
#include "order.cl"

#define PICK(a, b) (IS_GREATEST ? GREATER(a, b) : LESSER(a, b))

typedef struct {
  WORK neutral, boundary;
  int axis, radius;
} Line;

KERNEL void line_extremum(Frame frame, __global const IN* restrict input, __global OUT* output, Line line) {
  const int span = 2 * line.radius + 1;
  const int3 step = (int3)(0, line.axis == 1, line.axis == 2);
  const int3 block = 1 + step * (span - 1);
  const int3 size = (int3)(frame.size[0], frame.size[1], frame.size[2]);
  const int3 blocks = max((size + block - 1) / block, 1);
  const long item = get_global_id(0);
  const int3 first = block * (int3)((int)(item % blocks.x), (int)(item / blocks.x % blocks.y), (int)(item / blocks.x / blocks.y));
  if (any(first >= size)) {
    return;
  }
  const int3 place = first + (int3)(frame.origin[0], frame.origin[1], frame.origin[2]);
  const int start = line.axis == 1 ? place.y : place.z;
  const int length = line.axis == 1 ? frame.inSize[1] : frame.inSize[2];
  const int count = min(span, line.axis == 1 ? size.y - first.y : size.z - first.z);
  const long inStride = step.y * frame.inRow + step.z * frame.inSlice;
  const long outStride = step.y * frame.outRow + step.z * frame.outSlice;
  input += place.z * frame.inSlice + place.y * frame.inRow + place.x;
  output += OutputIndex(frame, first.x, first.y, first.z);

  WORK running = line.neutral;
  for (int i = span - 1; i >= 0; --i) {
    const WORK value = (uint)(start + i - line.radius) < (uint)length ? input[(i - line.radius) * inStride] : line.boundary;
    running = PICK(running, value);
    if (i < count) {
      output[i * outStride] = running;
    }
  }
  running = line.neutral;
  for (int i = 1; i < count; ++i) {
    const WORK value = start + i + line.radius < length ? input[(i + line.radius) * inStride] : line.boundary;
    running = PICK(running, value);
    output[i * outStride] = PICK(running, (WORK)output[i * outStride]);
  }
}
