// The PatchPass engine, a pixel for each work-item. The host defines KIND, REPEATS_EDGES, and the patch's radii PATCH_X, PATCH_Y and PATCH_Z.

#include "common.cl"
#include "rows.cl"

#define LEVEL 0
#define ESTIMATES 1
#define BLEND 2
#define LAST_LEVEL 3

#define PATCH_PIXELS ((2 * PATCH_X + 1) * (2 * PATCH_Y + 1) * (2 * PATCH_Z + 1))
#define TRIPLE(values) (int3)(values[0], values[1], values[2])

typedef struct {
  int start[3], size[3];
} Box;

typedef struct {
  Box inputs[5], bounds;
  int corner[3], search[3];
  float meanBounds[2], varianceBounds[2], greatest, leastLevel;
} Pass;

long Offset(Box box, int3 pixel) {
  const int3 at = pixel - TRIPLE(box.start);
  return ((long)at.z * box.size[1] + at.y) * box.size[0] + at.x;
}

// From a pixel to one of its patch.
long StepIn(Box box, int3 shift) {
  return ((long)shift.z * box.size[1] + shift.y) * box.size[0] + shift.x;
}

int3 ShiftOf(int place) {
  const int width = 2 * PATCH_X + 1, height = 2 * PATCH_Y + 1;
  return (int3)(place % width - PATCH_X, place / width % height - PATCH_Y, place / width / height - PATCH_Z);
}

bool IsBetween(int3 shift, int3 least, int3 most) {
  return shift.x >= least.x && shift.x <= most.x && shift.y >= least.y && shift.y <= most.y && shift.z >= least.z && shift.z <= most.z;
}

// How many pixels of a patch have a shift between these.
int CountBetween(int3 least, int3 most) {
  const int3 radius = (int3)(PATCH_X, PATCH_Y, PATCH_Z);
  const int3 size = min(most, radius) - max(least, -radius) + 1;
  return size.x * size.y * size.z;
}

bool IsNear(float a, float b, float lower, float upper) {
  const float ratio = a / b;
  return ratio > lower && ratio < upper;
}

bool IsAlike(Pass pass, float2 own, float2 other) {
  const float lower = pass.meanBounds[0], upper = pass.meanBounds[1];
  return IsNear(own.y, other.y, pass.varianceBounds[0], pass.varianceBounds[1]) &&
         (IsNear(own.x, other.x, lower, upper) || IsNear(pass.greatest - own.x, pass.greatest - other.x, lower, upper));
}

KERNEL void patches(Frame frame, __global const float* restrict input0, __global const float* restrict input1,
                    __global const float* restrict input2, __global const float* restrict residuals,
                    __global const float* restrict values, __global float* restrict output, Pass pass) {
  TO_MEMBER(input0, 1);
  TO_MEMBER(input1, 2);
  TO_MEMBER(input2, 3);
  TO_MEMBER(residuals, 4);
  TO_MEMBER(values, 5);
  TO_MEMBER(output, 6);
  const int3 inBox = FirstPixel(frame);
  if (RowsInBox(frame, inBox) < 1) {
    return;
  }
  const int3 pixel = inBox + TRIPLE(pass.corner);
  // The shifts that stay within the image.
  const int3 least = TRIPLE(pass.bounds.start) - pixel;
  const int3 most = least + TRIPLE(pass.bounds.size) - 1;
  const long index = OutputIndex(frame, inBox.x, inBox.y, inBox.z);

#if KIND == BLEND || KIND == LAST_LEVEL
  float result = 0;
#pragma unroll
  for (int place = 0; place < PATCH_PIXELS; ++place) {
    if (IsBetween(ShiftOf(place), least, most)) {
      const long offset = Offset(pass.inputs[0], pixel + ShiftOf(place));
      const float value = input0[KIND == BLEND ? offset * PATCH_PIXELS + (PATCH_PIXELS - 1 - place) : offset];
      result = KIND == BLEND ? result + value : value > 0 ? value : result;
    }
  }
  output[index] = KIND == BLEND ? result / CountBetween(least, most) : result < FLT_MAX ? result : 0;
#else
  const float2 own = (float2)(input0[Offset(pass.inputs[0], pixel)], input1[Offset(pass.inputs[1], pixel)]);
#if KIND == LEVEL
  const bool counts = !isnan(own.x);
  float level = FLT_MAX;
#else
  const float level = input2[Offset(pass.inputs[2], pixel)];
  const bool counts = level > 0;
  residuals += Offset(pass.inputs[3], pixel);
  values += Offset(pass.inputs[4], pixel);
  float patch[PATCH_PIXELS], sums[PATCH_PIXELS];
#pragma unroll
  for (int place = 0; place < PATCH_PIXELS; ++place) {
    patch[place] = IsBetween(ShiftOf(place), least, most) ? residuals[StepIn(pass.inputs[3], ShiftOf(place))] : NAN;
    sums[place] = 0;
  }
  float total = 0, greatest = 0;
#endif

  const int3 from = max(least, -TRIPLE(pass.search)), to = min(most, TRIPLE(pass.search));
  for (int z = from.z; counts && z <= to.z; ++z) {
    for (int y = from.y; y <= to.y; ++y) {
      for (int x = from.x; x <= to.x; ++x) {
        const int3 shift = (int3)(x, y, z);
        const float2 other = (float2)(input0[Offset(pass.inputs[0], pixel + shift)], input1[Offset(pass.inputs[1], pixel + shift)]);
        if ((x | y | z) == 0 || !IsAlike(pass, own, other)) {
          continue;
        }
#if KIND == LEVEL
        level = fmin(level, input2[Offset(pass.inputs[2], pixel + shift)]);
#else
        __global const float* there = residuals + StepIn(pass.inputs[3], shift);
        const int3 radius = (int3)(PATCH_X, PATCH_Y, PATCH_Z);
        const bool isInner = IsBetween(shift, least + radius, most - radius);
        float distance = 0;
#pragma unroll
        for (int place = 0; place < PATCH_PIXELS; ++place) {
          if (isInner || IsBetween(ShiftOf(place), least - shift, most - shift)) {
            const float difference = there[StepIn(pass.inputs[3], ShiftOf(place))] - patch[place];
            distance += fmax(difference * difference, 0.0f); // NaN adds nothing.
          }
        }
        distance /= CountBetween(max(least, least - shift), min(most, most - shift));
        if (distance <= 3 * level) {
          const float weight = exp(-distance / level);
          total += weight;
          greatest = fmax(greatest, weight);
          there = values + StepIn(pass.inputs[4], shift);
#pragma unroll
          for (int place = 0; place < PATCH_PIXELS; ++place) {
            if (isInner || IsBetween(ShiftOf(place), least - shift, most - shift)) {
              sums[place] = fma(weight, there[StepIn(pass.inputs[4], ShiftOf(place))], sums[place]);
            } else if (REPEATS_EDGES) {
              sums[place] = fma(weight, values[StepIn(pass.inputs[4], clamp(shift + ShiftOf(place), least, most))], sums[place]);
            }
          }
        }
#endif
      }
    }
  }

#if KIND == LEVEL
  output[index] = !counts ? 0 : level > pass.leastLevel ? level : 1;
#else
  greatest = greatest > 0 ? greatest : 1;
  total += greatest;
#pragma unroll
  for (int place = 0; place < PATCH_PIXELS; ++place) {
    const bool isKnown = REPEATS_EDGES || IsBetween(ShiftOf(place), least, most);
    const float value = isKnown ? values[StepIn(pass.inputs[4], clamp(ShiftOf(place), least, most))] : 0;
    output[index * PATCH_PIXELS + place] = fma(greatest, value, sums[place]) / total;
  }
#endif
#endif
}
