// The Fold engine. The host defines KIND.

#include "common.cl"
#include "rows.cl"

enum { MEAN, SUM, MINIMUM, MAXIMUM, DEVIATION, ARG_MAX };

WORK Folded(__global const IN* line, int length, long stride) {
  WORK kept = line[0];
  if (KIND == MINIMUM || KIND == MAXIMUM || KIND == ARG_MAX) {
    int place = 0;
#pragma unroll 4
    for (int slice = 1; slice < length; ++slice) {
      const WORK value = line[slice * stride];
      const bool wins = !(KIND == MINIMUM ? value >= kept : value <= kept) && !isnan(kept);
      place = wins ? slice : place;
      kept = wins ? value : kept;
    }
    return KIND == ARG_MAX ? place : kept;
  }
#pragma unroll 4
  for (int slice = 1; slice < length; ++slice) {
    kept += line[slice * stride];
  }
  kept /= KIND == SUM ? 1 : length;
  if (KIND == DEVIATION) {
    WORK squares = 0;
#pragma unroll 4
    for (int slice = 0; slice < length; ++slice) {
      const WORK distance = line[slice * stride] - kept;
      squares += distance * distance;
    }
    kept = sqrt(squares / length);
  }
  return kept;
}

KERNEL void fold(Frame frame, __global const IN* input, __global OUT* output) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int3 first = FirstPixel(frame);
  const int rows = min(RowsInBox(frame, first), ROWS);
  for (int row = 0; row < rows; ++row) {
    output[OutputIndex(frame, first.x, first.y + row, 0)] =
        ToOutput(Folded(input + InputIndex(frame, first) + row * frame.inRow, frame.inSize[2], frame.inSlice));
  }
}
