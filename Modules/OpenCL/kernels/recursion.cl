// The Recursion engine, a line for each work-item. The output may be the input.
//
// A first sweep only notes the forward state at the start of each BLOCK of pixels. The second goes back block by
// block, repeats the forward recursion in registers and adds the backward one. That is two reads and a write
// for each pixel, against five accesses if the forward result were stored. The host defines BLOCK and ALONG_X.

#include "common.cl"

#define WORK4 PASTE(WORK, 4)

// Complex numbers come in pairs: (real, imaginary) of one section, then of the other.
typedef struct {
  WORK poles[4], weights[4];
  WORK inputScale, flatResponse, sign, gain;
  int axis;
} Recursion;

WORK4 Advance(Recursion r, WORK4 state, WORK change) {
  return (WORK4)(fma(r.poles[0], state.x, fma(-r.poles[1], state.y, change)),
                 fma(r.poles[1], state.x, r.poles[0] * state.y),
                 fma(r.poles[2], state.z, fma(-r.poles[3], state.w, change)),
                 fma(r.poles[3], state.z, r.poles[2] * state.w));
}

WORK Response(Recursion r, WORK4 state) {
  return fma(r.weights[0], state.x,
             fma(-r.weights[1], state.y, fma(r.weights[2], state.z, -r.weights[3] * state.w)));
}

typedef struct {
  long inFirst, outFirst, inStride, outStride;
  int length;
} Line;

#if ALONG_X

// Neighbouring work-items' lines lie far apart, so a group moves its blocks through local memory together.
typedef struct {
  long inFirst[THREADS], outFirst[THREADS]; // outFirst is negative beyond the last line.
  WORK values[THREADS][BLOCK + 1];
} Exchange;

void LoadBlock(__global const IN* input, Line line, int start, __local Exchange* exchange, WORK* values) {
  const int item = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int x = min(start + item % BLOCK, line.length - 1);
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    values[i] = input[exchange->inFirst[i * (THREADS / BLOCK) + item / BLOCK] + x];
  }
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    exchange->values[i * (THREADS / BLOCK) + item / BLOCK][item % BLOCK] = values[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    values[i] = exchange->values[item][i];
  }
}

void StoreBlock(const WORK* values, Line line, int start, __local Exchange* exchange, __global OUT* output) {
  const int item = get_local_id(0);
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    exchange->values[item][i] = values[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int x = start + item % BLOCK;
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    const int owner = i * (THREADS / BLOCK) + item / BLOCK;
    if (x < line.length && exchange->outFirst[owner] >= 0) {
      output[exchange->outFirst[owner] + x] = ToOutput(exchange->values[owner][item % BLOCK]);
    }
  }
}

#else

typedef int Exchange;

void LoadBlock(__global const IN* input, Line line, int start, __local Exchange* exchange, WORK* values) {
  __global const IN* pixel = input + line.inFirst + start * line.inStride;
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    values[i] = *pixel;
    pixel += start + i + 1 < line.length ? line.inStride : 0;
  }
}

void StoreBlock(const WORK* values, Line line, int start, __local Exchange* exchange, __global OUT* output) {
  __global OUT* pixel = output + line.outFirst + start * line.outStride;
#pragma unroll
  for (int i = 0; i < BLOCK; ++i, pixel += line.outStride) {
    if (start + i < line.length) {
      *pixel = ToOutput(values[i]);
    }
  }
}

#endif

KERNEL void recursion(Frame frame, __global const IN* input, __global OUT* output, Recursion r,
                      __global WORK4* restrict checkpoints) {
  __local Exchange exchange;
  if (frame.size[0] == 0) {
    return;
  }
  const int across = ALONG_X ? frame.size[1] : frame.size[0];
  const long lines = (long)across * (r.axis == 2 ? frame.size[1] : frame.size[2]);
  const long number = min((long)get_global_id(0), lines - 1);
  const int a = number % across;
  const int b = number / across;
  const int3 first = ALONG_X ? (int3)(0, a, b) : r.axis == 1 ? (int3)(a, 0, b) : (int3)(a, b, 0);
  Line line;
  line.inFirst = (frame.origin[2] + first.z) * frame.inSlice + (frame.origin[1] + first.y) * frame.inRow +
                 frame.origin[0] + first.x;
  line.outFirst = OutputIndex(frame, first.x, first.y, first.z);
  line.inStride = r.axis == 1 ? frame.inRow : frame.inSlice;
  line.outStride = r.axis == 1 ? frame.outRow : frame.outSlice;
  line.length = ALONG_X ? frame.size[0] : r.axis == 1 ? frame.size[1] : frame.size[2];
#if ALONG_X
  exchange.inFirst[get_local_id(0)] = line.inFirst;
  exchange.outFirst[get_local_id(0)] = get_global_id(0) < lines ? line.outFirst : -1;
#else
  if (get_global_id(0) >= lines) {
    return;
  }
#endif

  // The last pixel repeats to the end of its block, which changes nothing: the differences there are 0.
  const int blocks = (line.length + BLOCK - 1) / BLOCK;
  checkpoints += get_global_id(0);
  WORK values[BLOCK];
  WORK4 state = 0;
  WORK neighbour = 0;
  for (int block = 0; block < blocks; ++block) {
    LoadBlock(input, line, block * BLOCK, &exchange, values);
    neighbour = block == 0 ? values[0] * r.inputScale : neighbour;
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
      const WORK value = values[i] * r.inputScale;
      state = Advance(r, state, value - neighbour);
      neighbour = value;
      if (i == 0) {
        checkpoints[block * get_global_size(0)] = state;
      }
    }
  }

  WORK4 backward = 0;
  for (int block = blocks - 1; block >= 0; --block) {
    state = checkpoints[block * get_global_size(0)];
    LoadBlock(input, line, block * BLOCK, &exchange, values);
    WORK results[BLOCK];
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
      values[i] *= r.inputScale;
      state = i == 0 ? state : Advance(r, state, values[i] - values[max(i - 1, 0)]);
      results[i] = Response(r, state);
    }
#pragma unroll
    for (int i = BLOCK - 1; i >= 0; --i) {
      backward = Advance(r, backward, values[i] - neighbour);
      neighbour = values[i];
      results[i] = fma(r.flatResponse, values[i], fma(r.sign, Response(r, backward), results[i])) * r.gain;
    }
    StoreBlock(results, line, block * BLOCK, &exchange, output);
  }
}
