// The Transposition engine. A work-item takes all the pixels of one short row.

#include "common.cl"

// As TranspositionWalk.
typedef struct {
  long sizes[3], inStrides[3], outStrides[3], inFirst;
} Walk;

KERNEL void transposition(Frame frame, __global const IN* restrict input, __global OUT* restrict output, Walk walk) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const uint groups = max((uint)(walk.sizes[0] + THREADS - 1) / THREADS, 1U);
  const uint along = (uint)get_group_id(0) % groups * THREADS + get_local_id(0);
  const uint third = (uint)get_group_id(0) / groups;
  if (along >= walk.sizes[0] || frame.size[0] == 0) {
    return;
  }
  input += walk.inFirst + along * walk.inStrides[0] + third * walk.inStrides[2];
  output += frame.outFirst + along * walk.outStrides[0] + third * walk.outStrides[2];
#pragma unroll 4
  for (int across = 0; across < walk.sizes[1]; ++across) {
    output[across * walk.outStrides[1]] = input[across * walk.inStrides[1]];
  }
}
