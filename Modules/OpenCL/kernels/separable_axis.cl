// A SeparableWindow of any radius along one axis, taps in ascending order. The host defines GROUP_X, RUN (the
// pixels that a work-item computes) and ALONG_X.

#include "common.cl"
#include "average.cl"

typedef struct {
  int axis;
  int radius;
} Line;

WORK Sample(__global const IN* restrict line, long stride, int length, int index, Average average) {
  const int inside = clamp(index, 0, length - 1);
  return SHRINKS && inside != index ? 0 : (WORK)line[inside * stride] * InputScale(average);
}

KERNEL void separable_axis(Frame frame, __global const IN* restrict input, __global OUT* restrict output,
                           Average average, Line line, __global const WORK* restrict weights) {
  if (frame.size[0] == 0) {
    return;
  }
  // Along y and z a work-item's pixels are neighbours, which share their loads. Along x they are a group's
  // width apart, so that the loads coalesce.
  const int3 step = ALONG_X ? (int3)(GROUP_X, 0, 0) : (int3)(0, line.axis == 1, line.axis == 2);
  const int3 run = ALONG_X ? (int3)(RUN, 1, 1) : 1 + step * (RUN - 1);
  const int3 first = GroupCorner(frame, GROUP_X * run.x, THREADS / GROUP_X * run.y, run.z) +
                     (int3)(get_local_id(0) % GROUP_X, get_local_id(0) / GROUP_X * run.y, 0);
  const int3 size = (int3)(frame.size[0], frame.size[1], frame.size[2]);
  if (any(first >= size)) {
    return;
  }

  const int3 place = first + (int3)(frame.origin[0], frame.origin[1], frame.origin[2]);
  const long stride = ALONG_X ? 1 : line.axis == 1 ? frame.inRow : frame.inSlice;
  const int length = ALONG_X ? frame.inSize[0] : line.axis == 1 ? frame.inSize[1] : frame.inSize[2];
  const int centre = ALONG_X ? place.x : line.axis == 1 ? place.y : place.z;
  input += place.z * frame.inSlice + place.y * frame.inRow + place.x - centre * stride;
  const int begin = centre - line.radius;

  WORK sums[RUN] = {0};
  WORK values[RUN];
#if !ALONG_X
#pragma unroll
  for (int i = 1; i < RUN; ++i) {
    values[i] = Sample(input, stride, length, begin + i - 1, average);
  }
#pragma unroll 4
#endif
  for (int tap = 0; tap <= 2 * line.radius; ++tap) {
    const WORK weight = WEIGHTED ? weights[tap] : 1;
#pragma unroll
    for (int i = 0; i < RUN; ++i) {
      const bool isShared = !ALONG_X && i + 1 < RUN;
      values[i] = isShared ? values[(i + 1) % RUN]
                           : Sample(input, stride, length, begin + tap + i * (ALONG_X ? GROUP_X : 1), average);
      sums[i] = AddTap(weight, values[i], sums[i]);
    }
  }

#pragma unroll
  for (int i = 0; i < RUN; ++i) {
    const int3 at = first + i * step;
    if (all(at < size)) {
      output[OutputIndex(frame, at.x, at.y, at.z)] = Finish(sums[i], average, at.x, at.y, at.z);
    }
  }
}
