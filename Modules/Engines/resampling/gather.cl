// The Gather engine. A work-item computes RUN pixels of one row, GROUP_X apart. The host defines those, GROUP_Z,
// INTERPOLATION, HAS_CLASSES, IS_AFFINE, and IS_ALIGNED if the only move is an aligned field. EXCEPTED_AXES has a bit for each axis
// that has an interpolation of its own, and NEAREST_AXES for those where that is the nearest pixel.

#include "common.cl"
#include "geometry.cl"
#define SAMPLE IN
#include "sample.cl"
#include "displacement.cl"

#define NEAREST 0
#define LINEAR 1
#define CUBIC 2
#define LABEL 3

enum { kAffine, kField, kExtendedField, kAlignedField, kSpline };

typedef struct {
  Affine map;
  Box box;
  int kind, field;
} Move;

typedef struct {
  IndexToPoint toPoint;
  Affine toIndex;
  double gain, lower, upper, fill, perWidth;
  double lastIndex[3];
  Box input, bounds; // Of the buffer, and of the whole input.
  Box firstField;
  int corner[3];     // Of the box to compute.
  int rowStart, width, moves, classes;
} Gather;

// The continuous index that a pixel takes its point from.
double3 Held(Gather gather, int3 pixel) {
  return IS_ALIGNED ? convert_double3(pixel) : min(convert_double3(pixel), TRIPLE(double3, gather.lastIndex));
}

double3 IndexOf(Gather gather, __global const Move* moves, __global const FIELD** fields, int3 pixel,
                double3 held) {
  double3 point = PointAtIndex(gather.toPoint, held);
  if (IS_ALIGNED) {
    return Map(gather.toIndex, point + VectorAt(fields[0], gather.firstField, pixel));
  }
  for (int i = 0; i < gather.moves; ++i) {
    const double3 mapped = Map(moves[i].map, point);
    const int kind = IS_AFFINE ? kAffine : moves[i].kind;
    const Box box = moves[i].box;
    __global const FIELD* field = fields[IS_AFFINE ? 0 : moves[i].field];
    if (kind == kAffine) {
      point = mapped;
    } else if (kind == kAlignedField) {
      point += VectorAt(field, box, pixel);
    } else if (kind == kSpline) {
      point += SplineShift(field, box, mapped);
    } else if (kind == kExtendedField) {
      point += ExtendedShift(field, box, mapped);
    } else if (Holds(box, mapped)) {
      point += LinearShift(field, box, mapped);
    }
  }
  return Map(gather.toIndex, point);
}

// As SnapIndices.
double Snap(Box box, int axis, double index) {
  const double first = box.start[axis], last = first + box.size[axis] - 1;
  const bool isInside = index >= first - 0.5 && index < last + 0.5;
  return (EXCEPTED_AXES >> axis & 1) != 0 && isInside ? clamp((NEAREST_AXES >> axis & 1) != 0 ? floor(index + 0.5) : index, first, last) : index;
}

WORK ValueAt(__global const IN* input, Gather gather, double3 index) {
  index = (double3)(Snap(gather.bounds, 0, index.x), Snap(gather.bounds, 1, index.y), Snap(gather.bounds, 2, index.z));
  if (INTERPOLATION == LINEAR && WORK_IS_FLOAT && !HAS_CLASSES) {
    const float quick = QuickLinear(input, gather.input, index);
    if (isfinite(quick)) {
      return quick;
    }
  }
  if (!Holds(gather.bounds, index)) {
    return gather.fill;
  }
#if HAS_CLASSES
  return BestClass(input, gather.input, INTERPOLATION == NEAREST ? floor(index + 0.5) : index, gather.classes);
#elif INTERPOLATION == LABEL
  return BestLabel(input, gather.input, index);
#endif
  const double value = INTERPOLATION == NEAREST ? Nearest(input, gather.input, index)
                       : INTERPOLATION == LINEAR ? Linear(input, gather.input, index)
                                                  : gather.gain * Cubic(input, gather.input, index);
  return value < gather.lower ? gather.lower : value > gather.upper ? gather.upper : value;
}

KERNEL void gather(Frame frame, __global const IN* restrict input, __global const FIELD* restrict field0,
                   __global const FIELD* field1, __global const FIELD* field2, __global const FIELD* field3,
                   __global OUT* restrict output, Gather gather, __global const Move* restrict moves) {
  TO_MEMBER(input, 1);
  TO_MEMBER(field0, 2);
  TO_MEMBER(field1, 3);
  TO_MEMBER(field2, 4);
  TO_MEMBER(field3, 5);
  TO_MEMBER(output, 6);
  const int height = THREADS / GROUP_X / GROUP_Z;
  const int item = get_local_id(0);
  const int3 first = GroupCorner(frame, GROUP_X * RUN, height, GROUP_Z) +
                     (int3)(item % GROUP_X, item / GROUP_X % height, item / GROUP_X / height);
  if (any(first >= TRIPLE(int3, frame.size))) {
    return;
  }
  __global const FIELD* fields[4] = {field0, field1, field2, field3};
  int3 pixel = first + TRIPLE(int3, gather.corner);
#if IS_AFFINE
  const double width = gather.width;
  const double2 row = Held(gather, pixel).yz;
  const double3 start = IndexOf(gather, moves, fields, pixel, (double3)((double)gather.rowStart, row));
  const double3 span = IndexOf(gather, moves, fields, pixel, (double3)(gather.rowStart + width, row)) - start;
  const double lastAlong = gather.lastIndex[0] - gather.rowStart;
  double along = pixel.x - gather.rowStart;
#endif
  output += OutputIndex(frame, 0, first.y, first.z);
  const int end = min(first.x + RUN * GROUP_X, frame.size[0]);
#if (IS_AFFINE || (IS_ALIGNED && DIMENSION == 2)) && INTERPOLATION != CUBIC
#pragma unroll 2
#elif IS_ALIGNED
#pragma unroll 1
#endif
  for (int x = first.x; x < end; x += GROUP_X) {
#if IS_AFFINE
    // For whole numbers below 2^31, one correction gives the rounded quotient, for less than a division costs.
    along = along > lastAlong ? lastAlong : along;
    const double guess = along * gather.perWidth;
    const double3 index = start + fma(fma(-guess, width, along), gather.perWidth, guess) * span;
    along += GROUP_X;
#else
    const double3 index = IndexOf(gather, moves, fields, pixel, Held(gather, pixel));
    pixel.x += GROUP_X;
#endif
    output[x] = ToOutput(ValueAt(input, gather, index));
  }
}
