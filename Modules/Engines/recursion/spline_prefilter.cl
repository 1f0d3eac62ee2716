// The SplinePrefilter engine, a line for each work-item. The output may be the input. It notes
// the forward state before each block, and repeats the forward recursion on the way back. The host defines
// CONFINES_NAN.

#include "common.cl"
#include "lines.cl"

typedef struct {
  WORK gain, pole, endFactor;
  WORK flat; // The forward state on a line of ones.
  WORK last, divisor;
  int following, axis;
} Prefilter;

WORK FiniteOr(WORK value, WORK otherwise) {
  return !CONFINES_NAN || isfinite(value) ? value : otherwise;
}

WORK Forward(Prefilter filter, WORK state, WORK pixel) {
  return FiniteOr(MultiplyAdd(filter.pole, state, pixel * filter.gain), pixel * filter.gain * filter.flat);
}

KERNEL void spline_prefilter(Frame frame, __global const IN* input, __global OUT* output, Prefilter filter,
                             __global const WORK* restrict following, __global WORK* restrict checkpoints) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  TO_MEMBER(checkpoints, 5);
  __local Exchange exchange;
  if (frame.size[0] == 0) {
    return;
  }
  const Line line = FindLine(frame, filter.axis, &exchange);
  if (!ALONG_X && line.isSpare) {
    return;
  }

  __global const IN* pixels = input + line.inFirst;
  const WORK own = (WORK)pixels[0] * filter.gain;
  WORK first = own;
  if (filter.last != 0) {
    first += filter.last * FiniteOr((WORK)pixels[(line.length - 1) * line.inStride] * filter.gain, own);
  }
  for (int i = 0; i < filter.following; ++i) {
    first += following[i] * FiniteOr((WORK)pixels[(i + 1) * line.inStride] * filter.gain, own);
  }
  first /= filter.divisor;

  const int blocks = line.blocks;
  checkpoints += get_global_id(0);
  WORK values[BLOCK];
  WORK state = 0;
  for (int block = 0; block < blocks; ++block) {
    checkpoints[block * get_global_size(0)] = state;
    LoadBlock(input, line, block * BLOCK, &exchange, values);
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
      state = block + i == 0 ? first : Forward(filter, state, values[i]);
    }
  }

  WORK backward = 0;
  for (int block = blocks - 1; block >= 0; --block) {
    const WORK before = checkpoints[block * get_global_size(0)];
    LoadBlock(input, line, block * BLOCK, &exchange, values);
    state = before;
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
      state = block + i == 0 ? first : Forward(filter, state, values[i]);
      values[i] = state;
    }
#pragma unroll
    for (int i = BLOCK - 1; i >= 0; --i) {
      const WORK previous = i == 0 ? before : values[max(i - 1, 0)];
      backward = block * BLOCK + i == line.length - 1 ? filter.endFactor * (filter.pole * previous + values[i])
                                                      : filter.pole * (backward - values[i]);
      backward = FiniteOr(backward, values[i] * (-filter.pole * filter.flat));
      values[i] = backward;
    }
    StoreBlock(values, line, block * BLOCK, &exchange, output);
  }
}
