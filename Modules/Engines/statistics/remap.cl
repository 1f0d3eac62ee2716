// The Remap engine. The output may be the input.

#include "common.cl"
#include "rows.cl"
#include "edges.cl"

KERNEL void remap(Frame frame, __global const IN* input, __global OUT* output, Edges edges, __global const WORK* floors,
                  __global const WORK* lines) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int3 first = FirstPixel(frame);
  const int rows = min(RowsInBox(frame, first), ROWS);
  for (int row = 0; row < rows; ++row) {
    const WORK value = input[InputIndex(frame, first) + row * frame.inRow];
    __global const WORK* line = lines + 3 * FindBin(edges, floors, value);
    output[OutputIndex(frame, first.x, first.y + row, first.z)] = ToOutput(line[1] + (value - line[0]) * line[2]);
  }
}
