// The SymmetricForce engine. The host defines DIMENSION, and SECOND as the fixed image's type.

#include "common.cl"
#include "rows.cl"
#include "geometry.cl"

typedef struct {
  double perSpacing[3], direction[9];
  double ofWarped, ofFixed, perNormalizer, leastDifference, leastDenominator, outside;
  Box bounds, warped, fixed;
  int corner[3];
} Force;

// Of the weighted sum of the two images, from a pixel to the next by `step`.
double SlopeAlong(Force force, __global const IN* warped, __global const SECOND* fixedImage, int3 pixel, int3 step, double own) {
  const int3 previous = Confine(force.bounds, pixel - step), next = Confine(force.bounds, pixel + step);
  const int3 behind = pixel - previous, ahead = next - pixel;
  const bool hasPrevious = behind.x + behind.y + behind.z > 0, hasNext = ahead.x + ahead.y + ahead.z > 0;
  const double before = warped[Offset(force.warped, previous)], after = warped[Offset(force.warped, next)];
  const bool usesBefore = hasPrevious && before != force.outside, usesAfter = hasNext && after != force.outside;
  const double ofWarped = ((usesAfter ? after : own) - (usesBefore ? before : own)) * (usesBefore && usesAfter ? 0.5 : 1.0);
  const double rise = (double)fixedImage[Offset(force.fixed, next)] - fixedImage[Offset(force.fixed, previous)];
  return force.ofWarped * ofWarped + (hasPrevious && hasNext ? force.ofFixed * rise / 2 : 0.0);
}

KERNEL void symmetric_force(Frame frame, __global const IN* restrict warped, __global const SECOND* restrict fixedImage,
                            __global OUT* restrict output, Force force) {
  TO_MEMBER(warped, 1);
  TO_MEMBER(fixedImage, 2);
  TO_MEMBER(output, 3);
  const int3 inBox = FirstPixel(frame);
  if (RowsInBox(frame, inBox) < 1) {
    return;
  }
  const int3 pixel = inBox + TRIPLE(int3, force.corner);
  const double own = warped[Offset(force.warped, pixel)];
  const double3 slopes = TRIPLE(double3, force.perSpacing) *
                         (double3)(SlopeAlong(force, warped, fixedImage, pixel, (int3)(1, 0, 0), own),
                                   SlopeAlong(force, warped, fixedImage, pixel, (int3)(0, 1, 0), own),
                                   DIMENSION == 3 ? SlopeAlong(force, warped, fixedImage, pixel, (int3)(0, 0, 1), own) : 0.0);
  const double3 g = COLUMN(force.direction, 0) * slopes.x + COLUMN(force.direction, 1) * slopes.y + COLUMN(force.direction, 2) * slopes.z;
  const double d = fixedImage[Offset(force.fixed, pixel)] - own;
  const double denominator = g.x * g.x + g.y * g.y + g.z * g.z + d * d * force.perNormalizer;
  double3 result = 0;
  if (!(own == force.outside || fabs(d) < force.leastDifference || denominator < force.leastDenominator)) {
    result = 2 * d / denominator * g;
  }
  output += OutputIndex(frame, inBox.x, inBox.y, inBox.z) * DIMENSION;
  output[0] = result.x;
  output[1] = result.y;
#if DIMENSION == 3
  output[2] = result.z;
#endif
}
