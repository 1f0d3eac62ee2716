// The Recursion engine, a line for each work-item. The output may be the input.
//
// A first sweep only notes the forward state at the start of each BLOCK of pixels. The second goes back block by
// block, repeats the forward recursion in registers and adds the backward one. That is two reads and a write
// for each pixel, against five accesses if the forward result were stored.

#include "common.cl"
#include "lines.cl"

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

KERNEL void recursion(Frame frame, __global const IN* input, __global OUT* output, Recursion r,
                      __global WORK4* restrict checkpoints) {
  __local Exchange exchange;
  if (frame.size[0] == 0) {
    return;
  }
  const Line line = FindLine(frame, r.axis, &exchange);
  if (!ALONG_X && line.isSpare) {
    return;
  }

  // The last pixel repeats to the end of its block, which changes nothing: the differences there are 0.
  const int blocks = (line.length + BLOCK - 1) / BLOCK;
  checkpoints += get_global_id(0);
  WORK values[BLOCK];
  WORK4 state = 0;
  WORK neighbour = 0;
  IN next[BLOCK]; // Its loads are under way while a block is computed.
  FetchBlock(input, line, 0, &exchange, next);
  for (int block = 0; block < blocks; ++block) {
    ReceiveBlock(next, &exchange, values);
    FetchBlock(input, line, min(block + 1, blocks - 1) * BLOCK, &exchange, next);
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
  WORK4 nextState = checkpoints[(blocks - 1) * get_global_size(0)];
  for (int block = blocks - 1; block >= 0; --block) {
    state = nextState;
    ReceiveBlock(next, &exchange, values);
    if (block > 0) {
      nextState = checkpoints[(block - 1) * get_global_size(0)];
      FetchBlock(input, line, (block - 1) * BLOCK, &exchange, next);
    }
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
