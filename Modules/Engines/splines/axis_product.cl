// The AxisProduct engine. The frame counts components along x, not pixels.

#include "common.cl"
#include "rows.cl"

typedef struct {
  int axis, components;
  int firstRow;    // Of the matrix, for the box's first pixel.
  int firstColumn; // Where in the input the table's column 0 lies.
  int width;
} Line;

KERNEL void axis_product(Frame frame, __global const IN* restrict input, __global OUT* restrict output, Line line,
                         __global const WORK* restrict table) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int3 pixel = FirstPixel(frame);
  if (RowsInBox(frame, pixel) < 1) {
    return;
  }
  const int along = line.axis == 0 ? pixel.x / line.components : line.axis == 1 ? pixel.y : pixel.z;
  __global const WORK* row = table + (long)(line.firstRow + along) * (line.width + 1);
  const int column = line.firstColumn + (int)row[0];
  const int x = line.axis == 0 ? column * line.components + pixel.x % line.components : frame.origin[0] + pixel.x;
  const int y = line.axis == 1 ? column : frame.origin[1] + pixel.y;
  const int z = line.axis == 2 ? column : frame.origin[2] + pixel.z;
  const long stride = line.axis == 0 ? line.components : line.axis == 1 ? frame.inRow : frame.inSlice;
  input += z * frame.inSlice + y * frame.inRow + x;

  WORK sum = 0;
#pragma unroll 8
  for (int tap = 0; tap < line.width; ++tap) {
    const WORK weight = row[tap + 1];
    const WORK value = input[tap * stride];
    sum = weight != 0 ? MultiplyAdd(weight, value, sum) : sum;
  }
  output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)] = sum;
}
