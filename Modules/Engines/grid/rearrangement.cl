// The Rearrangement engine.

#include "common.cl"
#include "rows.cl"

// For each of the output's axes, of the input's axis that it runs along.
typedef struct {
  long first[3], steps[3], sizes[3], strides[3];
} Walk;

KERNEL void rearrangement(Frame frame, __global const IN* input, __global OUT* output, Walk walk, OUT fill) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int3 first = FirstPixel(frame);
  const int rows = RowsInBox(frame, first);
  const long x = walk.first[0] + first.x * walk.steps[0];
  const long z = walk.first[2] + first.z * walk.steps[2];
  const bool isInside = x >= 0 && x < walk.sizes[0] && z >= 0 && z < walk.sizes[2];
  OUT values[ROWS];
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    const long y = walk.first[1] + (first.y + row) * walk.steps[1];
    values[row] = row < rows && isInside && y >= 0 && y < walk.sizes[1]
                      ? input[x * walk.strides[0] + y * walk.strides[1] + z * walk.strides[2]]
                      : fill;
  }
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    if (row < rows) {
      output[OutputIndex(frame, first.x, first.y + row, first.z)] = values[row];
    }
  }
}
