// The FieldPass engine. The host defines DIMENSION, COMPOSES, MEASURES and the engine's constants. There is no early return; see
// expression.cl.

#include "common.cl"
#include "counts.cl"
#include "rows.cl"

typedef struct {
  float ofFirst, ofSecond, longest;
  float toSteps[9], perSpacing[3];
  int hasWalls;
  int corner[3], size[3];             // The box within the whole field.
  int secondCorner[3], secondSize[3]; // The box within the second's buffer.
} Pass;

#define TRIPLE(type, values) (type)((values)[0], (values)[1], (values)[2])

float3 VectorAt(__global const float* field, long pixel) {
  field += pixel * DIMENSION;
  return (float3)(field[0], field[1], DIMENSION == 3 ? field[DIMENSION - 1] : 0);
}

float LengthOf(float3 vector, Pass pass) {
  const float3 pixels = vector * TRIPLE(float3, pass.perSpacing);
  return sqrt(pixels.x * pixels.x + pixels.y * pixels.y + pixels.z * pixels.z);
}

float3 Interpolated(__global const float* field, int3 size, float3 index) {
  const float3 last = convert_float3(size - 1);
  const bool isInside = all(index >= -0.5f) && all(index < last + 0.5f);
  index = fmin(fmax(index, (float3)(0)), last);
  const int3 corner = convert_int3(index);
  const float3 t = index - convert_float3(corner);
  const long at = ((long)corner.z * size.y + corner.y) * size.x + corner.x;
  const long x = t.x > 0 ? 1 : 0;
  const long y = t.y > 0 ? size.x : 0;
  const long z = t.z > 0 ? (long)size.x * size.y : 0;
#define ALONG_X(first) mix(VectorAt(field, first), VectorAt(field, (first) + x), t.x)
  float3 value = mix(ALONG_X(at), ALONG_X(at + y), t.y);
#if DIMENSION == 3
  value = mix(value, mix(ALONG_X(at + z), ALONG_X(at + z + y), t.y), t.z);
#endif
  return isInside ? value : (float3)(0);
}

KERNEL void field_pass(Frame frame, __global const float* restrict first, __global const float* restrict second,
                       __global float* restrict output, Pass pass
#if MEASURES
                       , __global uint* counts
#endif
) {
  const int3 top = FirstPixel(frame);
  const int rows = min(RowsInBox(frame, top), ROWS);
  const int3 secondSize = TRIPLE(int3, pass.secondSize);
  uint sum = 0;
  uint greatest = 0;
  for (int row = 0; row < rows; ++row) {
    const int3 inBox = top + (int3)(0, row, 0);
    const int3 inSecond = inBox + TRIPLE(int3, pass.secondCorner);
    const float3 own = VectorAt(first, InputIndex(frame, inBox));
#if COMPOSES
    const float3 steps = (float3)(dot(TRIPLE(float3, pass.toSteps), own), dot(TRIPLE(float3, pass.toSteps + 3), own),
                                  dot(TRIPLE(float3, pass.toSteps + 6), own));
    const float3 result = pass.ofFirst * own + pass.ofSecond * Interpolated(second, secondSize, convert_float3(inSecond) + steps);
#else
    const float3 other = VectorAt(second, ((long)inSecond.z * secondSize.y + inSecond.y) * secondSize.x + inSecond.x);
    const float length = LengthOf(other, pass);
    const int3 pixel = inBox + TRIPLE(int3, pass.corner);
    const int3 inwards = min(pixel, TRIPLE(int3, pass.size) - 1 - pixel);
    const bool isWall = pass.hasWalls && min(min(inwards.x, inwards.y), DIMENSION == 3 ? inwards.z : 1) == 0;
    const float gain = pass.ofSecond * (length > pass.longest ? pass.longest / length : 1);
    const float3 result = isWall ? (float3)(0) : pass.ofFirst * own + gain * other;
#endif
    __global float* out = output + OutputIndex(frame, inBox.x, inBox.y, inBox.z) * DIMENSION;
    out[0] = result.x;
    out[1] = result.y;
#if DIMENSION == 3
    out[2] = result.z;
#endif
    const float measured = LengthOf(result, pass);
    sum += (uint)(fmin(measured, (float)LONGEST_COUNTED) * WHOLE_LENGTH + 0.5f);
    greatest = max(greatest, as_uint(measured));
  }

#if MEASURES
  __local uint totals[2];
  if (get_local_id(0) == 0) {
    totals[0] = totals[1] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (greatest != 0) {
    atomic_add(totals, sum);
    atomic_max(totals + 1, greatest);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && totals[1] != 0) {
    AddToCount(counts, totals[0]);
    atomic_max(counts + 2, totals[1]);
  }
#endif
}
