// The ParzenWeights engine.

#include "common.cl"
#include "rows.cl"
#include "geometry.cl"
#include "parzen.cl"

typedef struct {
  Box moving;
  int corner[3];
} Place;

KERNEL void parzen_weights(Frame frame, __global const IN* fixed, __global const IN* moving, __global double* output,
                           Parzen parzen, Place place, __global const double* factors) {
  const int3 pixel = FirstPixel(frame);
  if (RowsInBox(frame, pixel) < 1) {
    return;
  }
  double fraction;
  const int cell = FirstCell(parzen, fixed[InputIndex(frame, pixel)],
                             moving[Offset(place.moving, pixel + TRIPLE(int3, place.corner))], &fraction);
  const double4 terms = cell < 0 ? (double4)(0) : SlopesAt(fraction) * vload4(0, factors + cell);
  output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)] = terms.x + terms.y + terms.z + terms.w;
}
