// The Lookup engine. The host defines GROUP_X, and the ROWS that a work-item takes.

#include "common.cl"
#include "label_list.cl"

KERNEL void lookup(Frame frame, __global const IN* input, __global OUT* output, __global const IN* labels, int count,
                   __global const OUT* values) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int item = get_local_id(0);
  const int3 first = GroupCorner(frame, GROUP_X, THREADS / GROUP_X * ROWS, 1) + (int3)(item % GROUP_X, item / GROUP_X * ROWS, 0);
  if (first.x >= frame.size[0] || first.y >= frame.size[1]) {
    return;
  }
  input += (frame.origin[2] + first.z) * frame.inSlice + frame.origin[1] * frame.inRow + frame.origin[0] + first.x;
  IN own[ROWS];
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    own[row] = input[min(first.y + row, frame.size[1] - 1) * frame.inRow];
  }
  OUT value = 0;
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    if (row == 0 || own[row] != own[max(row - 1, 0)]) {
      const int place = PlaceOf(labels, count, own[row]);
      value = place < 0 ? 0 : values[place];
    }
    if (first.y + row < frame.size[1]) {
      output[OutputIndex(frame, first.x, first.y + row, first.z)] = value;
    }
  }
}
