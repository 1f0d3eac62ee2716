// The BinMean engine.

#include "common.cl"
#include "rows.cl"

typedef struct {
  WORK share; // Of one pixel in a bin.
  int size[3];
} Bin;

KERNEL void bin_mean(Frame frame, __global const IN* input, __global OUT* output, long firstBin, Bin bin) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int3 first = FirstPixel(frame);
  const int rows = min(RowsInBox(frame, first), ROWS);
  for (int row = 0; row < rows; ++row) {
    __global const IN* corner = input + firstBin + first.z * bin.size[2] * frame.inSlice +
                                (first.y + row) * bin.size[1] * frame.inRow + first.x * bin.size[0];
    WORK sum = 0;
    for (int z = 0; z < bin.size[2]; ++z) {
      for (int y = 0; y < bin.size[1]; ++y) {
        for (int x = 0; x < bin.size[0]; ++x) {
          sum += corner[z * frame.inSlice + y * frame.inRow + x];
        }
      }
    }
    output[OutputIndex(frame, first.x, first.y + row, first.z)] =
        ToOutput(OUT_IS_INTEGER ? floor(sum * bin.share + 0.5) : sum * bin.share);
  }
}
