// The Gather engine. A work-item computes RUN pixels of one row, GROUP_X apart. The host defines those, GROUP_Z,
// INTERPOLATION, HAS_CLASSES, IS_AFFINE, and IS_ALIGNED if the only move is an aligned field. EXCEPTED_AXES has a bit for each axis
// that has an interpolation of its own, and NEAREST_AXES for those where that is the nearest pixel. COMPONENTS counts the output's,
// and ORIGINAL is the type of the image that is extrapolated. The other flags are named after the engine's members.

#include "common.cl"
#include "geometry.cl"
#define SAMPLE IN
#include "sample.cl"
#include "displacement.cl"

#define NEAREST 0
#define LINEAR 1
#define CUBIC 2
#define LABEL 3
#define SPLINE 4
#define SINC 5
#define GAUSSIAN 6

#include "kernel_sample.cl"

enum { kAffine, kField, kExtendedField, kAlignedField, kSpline };

typedef struct {
  Affine map;
  Box box;
  int kind, field, isInFloat, unused;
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

double3 AsIndex(double3 index) {
  return INDICES_IN_FLOAT ? NearestFloats(index) : index;
}

double3 IndexOf(Gather gather, __global const Move* moves, __global const FIELD** fields, int3 pixel,
                double3 held) {
  double3 point = PointAtIndex(gather.toPoint, held);
  if (IS_ALIGNED) {
    return AsIndex(Map(gather.toIndex, point + VectorAt(fields[0], gather.firstField, pixel)));
  }
  for (int i = 0; i < gather.moves; ++i) {
    const double3 mapped = Map(moves[i].map, point);
    const int kind = IS_AFFINE ? kAffine : moves[i].kind;
    const Box box = moves[i].box;
    __global const FIELD* field = fields[IS_AFFINE ? 0 : moves[i].field];
    if (MOVES_IN_FLOAT && moves[i].isInFloat) {
      point = kind == kAffine ? MapInFloat(moves[i].map, point) : ShiftInFloat(field, box, moves[i].map, point);
    } else if (kind == kAffine) {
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
  return AsIndex(Map(gather.toIndex, point));
}

// As SnapIndices.
double Snap(Box box, int axis, double index) {
  const double first = box.start[axis], last = first + box.size[axis] - 1;
  const bool isInside = index >= first - 0.5 && index < last + 0.5;
  return (EXCEPTED_AXES >> axis & 1) != 0 && isInside ? clamp((NEAREST_AXES >> axis & 1) != 0 ? floor(index + 0.5) : index, first, last) : index;
}

double Saturated(Gather gather, double value) {
  return value < gather.lower ? gather.lower : value > gather.upper ? gather.upper : value;
}

double3 WithinEdges(Box box, double3 index) {
  return fmin(fmax(index, convert_double3(TRIPLE(int3, box.start))), convert_double3(Last(box)));
}

// The value at an index outside the image.
double Outside(__global const ORIGINAL* original, Gather gather, double3 index, int component) {
  const long nearest = Offset(gather.bounds, convert_int3(floor(WithinEdges(gather.bounds, index + 0.5))));
  return EXTRAPOLATES ? Saturated(gather, original[nearest * COMPONENTS + component]) : gather.fill;
}

void WriteVector(__global const IN* input, __global const ORIGINAL* original, Gather gather, double3 index, double3 added,
                 __global OUT* output) {
  const bool isInside = Holds(gather.bounds, index);
  Cell cell = CellAt(gather.input, WithinEdges(gather.bounds, INTERPOLATION == NEAREST ? floor(index + 0.5) : index));
  cell.x *= COMPONENTS;
  cell.y *= COMPONENTS;
  cell.z *= COMPONENTS;
  input += cell.first * COMPONENTS;
  for (int component = 0; component < COMPONENTS; ++component, ++input) {
    READ_CORNERS(double, values, input, cell);
    const double value = isInside ? Saturated(gather, MixCorners(cell, values)) : Outside(original, gather, index, component);
    output[component] = ToOutput(ADDS_FIELD ? value + (component == 0 ? added.x : component == 1 ? added.y : added.z) : value);
  }
}

WORK ValueAt(__global const IN* input, __global const ORIGINAL* original, Gather gather, KernelShape shape, double3 index) {
  index = (double3)(Snap(gather.bounds, 0, index.x), Snap(gather.bounds, 1, index.y), Snap(gather.bounds, 2, index.z));
  if (INTERPOLATION == LINEAR && WORK_IS_FLOAT && !HAS_CLASSES) {
    const float quick = QuickLinear(input, gather.input, index);
    if (isfinite(quick)) {
      return quick;
    }
  }
  if (INTERPOLATION == NEAREST && !HAS_CLASSES && !EXTRAPOLATES) {
    // Without a branch, the loads for several pixels can be under way at once.
    const double nearest = Saturated(gather, Nearest(input, gather.input, index));
    return Holds(gather.bounds, index) ? nearest : gather.fill;
  }
  if (!Holds(gather.bounds, index)) {
    return Outside(original, gather, index, 0);
  }
#if HAS_CLASSES
  return BestClass(input, gather.input, INTERPOLATION == NEAREST ? floor(index + 0.5) : index, gather.classes);
#elif INTERPOLATION == LABEL
  return Saturated(gather, BestLabel(input, gather.input, index));
#elif INTERPOLATION >= SPLINE
  return Saturated(gather, gather.gain * ThroughKernel(input, gather.input, shape, index));
#endif
  const double value = INTERPOLATION == NEAREST ? Nearest(input, gather.input, index)
                       : INTERPOLATION == LINEAR ? Linear(input, gather.input, index)
                                                  : gather.gain * Cubic(input, gather.input, index);
  return Saturated(gather, value);
}

KERNEL void gather(Frame frame, __global const IN* restrict input, __global const FIELD* restrict field0,
                   __global const FIELD* field1, __global const FIELD* field2, __global const FIELD* field3,
                   __global const ORIGINAL* original, __global OUT* restrict output, Gather gather,
                   __global const Move* restrict moves, KernelShape shape) {
  TO_MEMBER(input, 1);
  TO_MEMBER(field0, 2);
  TO_MEMBER(field1, 3);
  TO_MEMBER(field2, 4);
  TO_MEMBER(field3, 5);
  TO_MEMBER(original, 6);
  TO_MEMBER(output, 7);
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
  const double3 span = AsIndex(IndexOf(gather, moves, fields, pixel, (double3)(gather.rowStart + width, row)) - start);
  const double lastAlong = gather.lastIndex[0] - gather.rowStart;
  double along = pixel.x - gather.rowStart;
#endif
  output += OutputIndex(frame, 0, first.y, first.z) * COMPONENTS;
  const int end = min(first.x + RUN * GROUP_X, frame.size[0]);
#if IS_AFFINE && INTERPOLATION == NEAREST
#pragma unroll 4
#elif (IS_AFFINE || (IS_ALIGNED && DIMENSION == 2)) && INTERPOLATION != CUBIC && INTERPOLATION < SPLINE
#pragma unroll 2
#elif IS_ALIGNED
#pragma unroll 1
#endif
  for (int x = first.x; x < end; x += GROUP_X) {
#if IS_AFFINE
    // For whole numbers below 2^31, one correction gives the rounded quotient, for less than a division costs.
    along = along > lastAlong ? lastAlong : along;
    const double guess = along * gather.perWidth;
    const double3 index = AsIndex(start + fma(fma(-guess, width, along), gather.perWidth, guess) * span);
    along += GROUP_X;
#else
    const double3 index = IndexOf(gather, moves, fields, pixel, Held(gather, pixel));
#endif
    const double3 read = EXTENDS ? WithinEdges(gather.bounds, index) : index;
#if GIVES_SHIFT
    const double3 shift = index - PointAt(gather.toPoint, pixel);
    for (int axis = 0; axis < DIMENSION; ++axis) {
      output[x * DIMENSION + axis] = axis == 0 ? shift.x : axis == 1 ? shift.y : shift.z;
    }
#elif COMPONENTS > 1
    const double3 added = ADDS_FIELD ? VectorAt(field0, gather.firstField, pixel) : (double3)(0);
    WriteVector(input, original, gather, read, added, output + x * COMPONENTS);
#else
    output[x] = ToOutput(ValueAt(input, original, gather, shape, read));
#endif
    pixel.x += GROUP_X;
  }
}
