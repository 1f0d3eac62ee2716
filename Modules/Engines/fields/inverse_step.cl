// The InverseStep engine. The host defines DIMENSION.

#include "common.cl"
#include "rows.cl"
#include "geometry.cl"

typedef struct {
  double perSpacing[3], rate, longest;
  int lower[3], upper[3]; // The walls.
  Box estimates, errors;
  int corner[3];
} Step;

KERNEL void inverse_step(Frame frame, __global const IN* estimates, __global const IN* errors, __global OUT* output, Step step) {
  TO_MEMBER(estimates, 1);
  TO_MEMBER(errors, 2);
  TO_MEMBER(output, 3);
  const int3 inBox = FirstPixel(frame);
  if (RowsInBox(frame, inBox) < 1) {
    return;
  }
  const int3 pixel = inBox + TRIPLE(int3, step.corner);
  const int indices[3] = {pixel.x, pixel.y, pixel.z};
  estimates += Offset(step.estimates, pixel) * DIMENSION;
  errors += Offset(step.errors, pixel) * DIMENSION;
  output += OutputIndex(frame, inBox.x, inBox.y, inBox.z) * DIMENSION;
  double square = 0;
  bool isWall = false;
#pragma unroll
  for (int axis = 0; axis < DIMENSION; ++axis) {
    const double pixels = errors[axis] * step.perSpacing[axis];
    square += pixels * pixels;
    isWall = isWall || indices[axis] == step.lower[axis] || indices[axis] == step.upper[axis];
  }
  const double rate = step.rate * (square > step.longest * step.longest ? step.longest / sqrt(square) : 1);
#pragma unroll
  for (int axis = 0; axis < DIMENSION; ++axis) {
    output[axis] = isWall ? 0 : estimates[axis] - rate * errors[axis];
  }
}
