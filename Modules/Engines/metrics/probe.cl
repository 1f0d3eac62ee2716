// The Probe engine. The host defines DIMENSION, the types IMAGE and FIELD, the image's COMPONENTS, HAS_FIELD and GIVES_VALUES.

#include "common.cl"
#include "rows.cl"
#include "geometry.cl"

typedef struct {
  double fill;
  IndexToPoint toPoint;
  Affine toImage, toIndex;
  double spacing[3], gains[3];
  Box image, field;
  int corner[3];
  int isWeighted;
} Probe;

double Mix(double a, double b, double fraction) {
  return a + (b - a) * fraction;
}

// NaN outside the image. A neighbour whose weight is 0 is not read.
double ValueAt(__global const IMAGE* pixel, Box box, double3 index) {
  if (!Holds(box, index)) {
    return NAN;
  }
  index = fmin(fmax(index, convert_double3(TRIPLE(int3, box.start))), convert_double3(Last(box)));
  const double3 before = floor(index);
  const double3 t = index - before;
  pixel += Offset(box, convert_int3(before)) * COMPONENTS;
  const long x = t.x > 0 ? COMPONENTS : 0;
  const long y = t.y > 0 ? (long)COMPONENTS * box.size[0] : 0;
  const long z = t.z > 0 ? (long)COMPONENTS * box.size[0] * box.size[1] : 0;
  const double near = Mix(Mix(pixel[0], pixel[x], t.x), Mix(pixel[y], pixel[y + x], t.x), t.y);
  return z == 0 ? near : Mix(near, Mix(Mix(pixel[z], pixel[z + x], t.x), Mix(pixel[z + y], pixel[z + y + x], t.x), t.y), t.z);
}

KERNEL void probe(Frame frame, __global const IN* weights, __global const IMAGE* image, __global const FIELD* field,
                   __global OUT* output, Probe probe) {
  const int3 inBox = FirstPixel(frame);
  if (RowsInBox(frame, inBox) < 1) {
    return;
  }
  const int3 pixel = inBox + TRIPLE(int3, probe.corner);
  double3 point = PointAt(probe.toPoint, pixel);
#if HAS_FIELD
  field += Offset(probe.field, pixel) * DIMENSION;
  point += (double3)(field[0], field[1], DIMENSION == 3 ? field[DIMENSION - 1] : 0);
#endif
  point = Map(probe.toImage, point);
#if GIVES_VALUES
  const double3 index = Map(probe.toIndex, point);
  output[OutputIndex(frame, inBox.x, inBox.y, inBox.z)] = Holds(probe.image, index) ? ValueAt(image, probe.image, index) : probe.fill;
#else
  const double given = weights[InputIndex(frame, inBox)];
  const double weight = probe.isWeighted ? given : given * 0 + 1;
  output += OutputIndex(frame, inBox.x, inBox.y, inBox.z) * DIMENSION;
#pragma unroll
  for (int axis = 0; axis < DIMENSION; ++axis) {
    double slope = 0;
    if (fabs(weight) > 0) {
#if COMPONENTS > 1
      slope = ValueAt(image + axis, probe.image, Map(probe.toIndex, point)) * probe.gains[axis] * weight;
#else
      const double3 aside = (double3)(axis == 0, axis == 1, axis == 2) * (0.5 * probe.spacing[axis]);
      const double rise = ValueAt(image, probe.image, Map(probe.toIndex, point + aside)) -
                          ValueAt(image, probe.image, Map(probe.toIndex, point - aside));
      slope = rise * (probe.gains[axis] / probe.spacing[axis]) * weight;
#endif
    }
    output[axis] = isfinite(slope) ? slope : 0;
  }
#endif
}
