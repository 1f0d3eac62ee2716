// The DemonsForce engine, where it gives a field. The host defines ADDS.

#include "common.cl"
#include "rows.cl"
#include "demons.cl"

KERNEL void demons_force(Frame frame, __global const IN* restrict field, __global const SAMPLE* restrict moving,
                         __global const FIXED* restrict fixedImage, __global OUT* restrict output, Demons demons) {
  const int3 first = FirstPixel(frame);
  const int rows = min(RowsInBox(frame, first), ROWS);
  for (int row = 0; row < rows; ++row) {
    const int3 pixel = first + (int3)(0, row, 0);
    const Outcome outcome = FindForce(demons, field, moving, fixedImage, pixel + TRIPLE(int3, demons.corner));
    const double3 kept = ADDS ? outcome.shift : 0;
    __global OUT* result = output + OutputIndex(frame, pixel.x, pixel.y, pixel.z) * DIMENSION;
    result[0] = (OUT)kept.x + (OUT)outcome.force.x;
    result[1] = (OUT)kept.y + (OUT)outcome.force.y;
#if DIMENSION == 3
    result[2] = (OUT)kept.z + (OUT)outcome.force.z;
#endif
  }
}
