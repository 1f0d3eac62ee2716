// The Extremum engine. The host defines IS_GREATEST and HAS_SECOND.

#include "common.cl"
#include "order.cl"
#include "rows.cl"
#include "second.cl"

#define PICK(a, b) (IS_GREATEST ? GREATER(a, b) : LESSER(a, b))

typedef struct {
  WORK neutral, boundary;
  int taps;
  int least[3], greatest[3]; // Of the offsets.
} Window;

KERNEL void extremum(Frame frame, __global const IN* restrict input, __global const IN* restrict second,
                     __global OUT* restrict output, Layout layout, Window window, __global const int4* restrict offsets) {
  TO_MEMBER(input, 1);
  TO_MEMBER(second, 2);
  TO_MEMBER(output, 3);
  const int3 first = FirstPixel(frame);
  const int rows = RowsInBox(frame, first);
  if (rows <= 0) {
    return;
  }
  const int3 place = first + (int3)(frame.origin[0], frame.origin[1], frame.origin[2]);
  const int3 size = (int3)(frame.inSize[0], frame.inSize[1], frame.inSize[2]);
  __global const IN* centre = input + InputIndex(frame, first);
  WORK results[ROWS];
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    results[row] = HAS_SECOND && row < rows ? second[SecondIndex(layout, first) + row * layout.row] : window.neutral;
  }

  const int3 least = place + (int3)(window.least[0], window.least[1], window.least[2]);
  const int3 greatest = place + (int3)(window.greatest[0], window.greatest[1] + ROWS - 1, window.greatest[2]);
  // The ends of a row take this branch too, or each work-group there would go through both.
  if (all(least.yz >= 0 && greatest.yz < size.yz)) {
    const int stride = frame.inRow;
#pragma unroll 2
    for (int tap = 0; tap < window.taps; ++tap) {
      const int4 offset = offsets[tap];
      const int x = clamp(place.x + offset.x, 0, size.x - 1) - place.x;
      __global const IN* pixel = centre + (offset.z * frame.inSlice + (long)offset.y * stride + x);
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
        const WORK inside = pixel[row * stride];
        const WORK value = x == offset.x ? inside : window.boundary;
        results[row] = PICK(results[row], value);
      }
    }
  } else {
    for (int tap = 0; tap < window.taps; ++tap) {
      const int4 offset = offsets[tap];
      const int3 at = place + offset.xyz;
      const bool hasColumn = at.x >= 0 && at.x < size.x && at.z >= 0 && at.z < size.z;
      __global const IN* pixel = centre + (offset.z * frame.inSlice + offset.y * frame.inRow + offset.x);
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
        const bool isInside = hasColumn && (uint)(at.y + row) < (uint)size.y;
        const WORK value = isInside ? pixel[row * frame.inRow] : window.boundary;
        results[row] = PICK(results[row], value);
      }
    }
  }
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    if (row < rows) {
      output[OutputIndex(frame, first.x, first.y + row, first.z)] = results[row];
    }
  }
}
