// The Relabel engine.

#include "common.cl"
#include "rows.cl"
#include "second.cl"

typedef struct {
  IN foreground, background;
} Labels;

KERNEL void relabel(Frame frame, __global const IN* restrict input, __global const uchar* restrict mask,
                    __global OUT* restrict output, Layout layout, Labels labels) {
  const int3 first = FirstPixel(frame);
  const int rows = RowsInBox(frame, first);
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    const int3 pixel = first + (int3)(0, row, 0);
    if (row < rows) {
      const IN value = input[InputIndex(frame, pixel)];
      output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)] =
          mask[SecondIndex(layout, pixel)] ? labels.foreground : value == labels.foreground ? labels.background : value;
    }
  }
}
