// The Spectrum engine. The host defines KIND, DIMENSION and IS_INTERLEAVED. Inputs that the matrix lacks are not read.

#include "common.cl"
#include "rows.cl"

enum { BY_VALUE, BY_MAGNITUDE, OBJECTNESS, LINES };
#define ENTRIES (DIMENSION * (DIMENSION + 1) / 2)
#define WORK3 PASTE(WORK, 3)

typedef struct {
  WORK gains[6];
  WORK overAlpha, overBeta, overGamma; // Infinite where a factor is left out.
  WORK sign, floor;
  int objectDimension, isScaled, hasFloor, hasBest;
} Parameters;

WORK Dot(WORK a, WORK b, WORK c, WORK d, WORK e, WORK f) {
  return fma(a, b, fma(c, d, e * f));
}

// The usual closed form loses half the digits of two eigenvalues that are nearly equal. So only the one that is furthest from
// the others comes from the characteristic polynomial. Taking its part out of the matrix leaves one whose norm gives the gap
// between the other two. The entries are at most 1.
WORK3 SolveThree(WORK xx, WORK xy, WORK xz, WORK yy, WORK yz, WORK zz) {
  const WORK mean = (xx + yy + zz) / 3;
  xx -= mean, yy -= mean, zz -= mean;
  const WORK spread = sqrt(Dot(xx, xx, yy, yy, zz, zz) / 6 + Dot(xy, xy, xz, xz, yz, yz) / 3);
  const WORK inverse = spread > 1e-15f ? 1 / spread : 0;
  xx *= inverse, xy *= inverse, xz *= inverse, yy *= inverse, yz *= inverse, zz *= inverse;

  // Now the eigenvalues solve x^3 = 3 x + determinant. Newton's method finds the magnitude of the outermost.
  const WORK determinant = Dot(xx, yy * zz - yz * yz, xy, yz * xz - xy * zz, xz, xy * yz - yy * xz);
  const WORK size = fmin(fabs(determinant), (WORK)2);
  WORK root = 1.7320508f + size * (0.1616f - 0.0138f * size);
#pragma unroll
  for (int step = 0; step < (WORK_IS_FLOAT ? 2 : 3); ++step) {
    root = (2 * root * root * root + size) / (3 * root * root - 3);
  }
  const WORK offset = copysign(root, determinant) / 2;

  // With this added, they are three times the offset, and the gap with either sign.
  xx += offset, yy += offset, zz += offset;
  const WORK share = offset / (root * root - 1);
  const WORK roughSquare = 3 - 0.75f * root * root;
  const WORK a = xx - share * (Dot(xx, xx, xy, xy, xz, xz) - roughSquare);
  const WORK b = yy - share * (Dot(xy, xy, yy, yy, yz, yz) - roughSquare);
  const WORK c = zz - share * (Dot(xz, xz, yz, yz, zz, zz) - roughSquare);
  const WORK d = xy - share * Dot(xx, xy, xy, yy, xz, yz);
  const WORK e = xz - share * Dot(xx, xz, xy, yz, xz, zz);
  const WORK f = yz - share * Dot(xy, xz, yy, yz, yz, zz);
  const WORK gap = sqrt(Dot(a, a, b, b, c, c) / 2 + Dot(d, d, e, e, f, f));
  return (WORK3)(mean - spread * (offset + gap), mean - spread * (offset - gap), mean + spread * 2 * offset);
}

bool IsAfter(WORK a, WORK b) {
  return KIND == BY_MAGNITUDE || KIND == OBJECTNESS ? fabs(a) > fabs(b) : a > b;
}

// In order. In 2-D they are the last two, after a 0.
WORK3 Eigenvalues(WORK* entries) {
  WORK scale = 0;
#pragma unroll
  for (int entry = 0; entry < ENTRIES; ++entry) {
    scale = fmax(scale, fabs(entries[entry]));
  }
#if WORK_IS_FLOAT
  const WORK inverse = scale > FLT_MIN ? 1 / scale : 0;
#else
  const WORK inverse = scale > DBL_MIN ? 1 / scale : 0;
#endif
#define ENTRY(place) (entries[place] * inverse)
#if DIMENSION == 2
  const WORK mean = (ENTRY(0) + ENTRY(2)) / 2;
  const WORK gap = sqrt(ENTRY(1) * ENTRY(1) + (ENTRY(0) - mean) * (ENTRY(0) - mean));
  WORK3 values = (WORK3)((WORK)0, mean - gap, mean + gap);
#else
  WORK3 values = SolveThree(ENTRY(0), ENTRY(1), ENTRY(2), ENTRY(3), ENTRY(4), ENTRY(5));
  if (IsAfter(values.y, values.z)) {
    values = values.xzy;
  }
  if (IsAfter(values.x, values.y)) {
    values = values.yxz;
  }
#endif
  if (IsAfter(values.y, values.z)) {
    values = values.xzy;
  }
  return values * scale;
}

// NaN counts as a huge square.
WORK Falling(WORK square) {
  return square < 120 ? exp(square / -2) : 0;
}

WORK Rising(WORK square) {
  return square < 120 ? fabs(expm1(square / -2)) : 1;
}

WORK Objectness(Parameters parameters, WORK3 values) {
  const int place = parameters.objectDimension + 3 - DIMENSION;
  const WORK3 inwards = values * parameters.sign;
  const bool isPossible =
      inwards.z < 0 && (place == 2 || inwards.y < 0 || (DIMENSION == 2 && inwards.y == 0)) && (place > 0 || inwards.x <= 0);
  if (!isPossible) {
    return isnan(values.z) ? values.z : 0;
  }
  const WORK lower = fabs(values.x / values.y * (values.x / values.z));
  const WORK upper = values.y / values.z * (values.y / values.z);
  const WORK3 contrast = values * parameters.overGamma;
  WORK measure = parameters.isScaled ? fabs(values.z) : 1;
  if (place < 2) {
    measure *= Rising((place == 0 ? lower : upper) * parameters.overAlpha * parameters.overAlpha);
  }
  if (parameters.objectDimension > 0) {
    measure *= Falling((place == 1 ? lower : upper) * parameters.overBeta * parameters.overBeta);
  }
  return measure * Rising(Dot(contrast.x, contrast.x, contrast.y, contrast.y, contrast.z, contrast.z));
}

WORK Lines(Parameters parameters, WORK3 values) {
  const WORK ratio = values.z / values.y * (values.z > 0 ? parameters.overBeta : parameters.overAlpha);
  return values.y < 0 ? -values.y * Falling(ratio * ratio) : 0;
}

KERNEL void spectrum(Frame frame, __global const IN* input0, __global const IN* input1, __global const IN* input2,
                     __global const IN* input3, __global const IN* input4, __global const IN* input5,
                     __global const OUT* best, __global OUT* output, Parameters parameters) {
  TO_MEMBER(input0, 1);
  TO_MEMBER(input1, 2);
  TO_MEMBER(input2, 3);
  TO_MEMBER(input3, 4);
  TO_MEMBER(input4, 5);
  TO_MEMBER(input5, 6);
  TO_MEMBER(best, 7);
  TO_MEMBER(output, 8);
  __global const IN* inputs[6] = {input0, input1, input2, input3, input4, input5};
  const int3 first = FirstPixel(frame);
  const int rows = min(RowsInBox(frame, first), ROWS);
  for (int row = 0; row < rows; ++row) {
    const long index = InputIndex(frame, first) + row * frame.inRow;
    WORK entries[ENTRIES];
#pragma unroll
    for (int entry = 0; entry < ENTRIES; ++entry) {
      entries[entry] = (WORK)(IS_INTERLEAVED ? input0[index * ENTRIES + entry] : inputs[entry][index]) * parameters.gains[entry];
    }
    const WORK floor = parameters.hasBest ? best[index] : parameters.floor;
    const WORK3 values = Eigenvalues(entries);
    const long place = OutputIndex(frame, first.x, first.y + row, first.z);
    if (KIND == BY_VALUE || KIND == BY_MAGNITUDE) {
      if (DIMENSION == 3) {
        output[place * DIMENSION] = ToOutput(values.x);
      }
      output[place * DIMENSION + DIMENSION - 2] = ToOutput(values.y);
      output[place * DIMENSION + DIMENSION - 1] = ToOutput(values.z);
    } else {
      const WORK measure = KIND == LINES ? Lines(parameters, values) : Objectness(parameters, values);
      output[place] = ToOutput(!parameters.hasFloor || measure > floor ? measure : floor);
    }
  }
}
