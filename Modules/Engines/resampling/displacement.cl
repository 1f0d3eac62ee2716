// What a field of FIELD adds to a point. Every sum is in stock ITK's order, since a last bit can choose the nearest
// pixel. The host defines DIMENSION.

double3 VectorAt(__global const FIELD* field, Box box, int3 pixel) {
  field += Offset(box, pixel) * DIMENSION;
  return (double3)(field[0], field[1], DIMENSION == 3 ? field[DIMENSION - 1] : 0);
}

double3 LinearShift(__global const FIELD* field, Box box, double3 index) {
  const double3 before = floor(index + FLOOR_NUDGE);
  const double3 t = index - before;
  double3 sum = 0;
  double total = 0;
  for (int corner = 0; corner < 1 << DIMENSION && total != 1; ++corner) {
    const int3 after = (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
    const double weight = (after.x ? t.x : 1 - t.x) * (after.y ? t.y : 1 - t.y) * (after.z ? t.z : 1 - t.z);
    if (weight != 0) {
      sum += weight * VectorAt(field, box, Confine(box, convert_int3(before) + after));
      sum = (double3)((FIELD)sum.x, (FIELD)sum.y, (FIELD)sum.z);
    }
    total += weight;
  }
  return sum;
}

// The point that a transform in float gives. It weighs in float, and adds in double.
double3 ShiftInFloat(__global const FIELD* field, Box box, Affine toIndex, double3 point) {
  point = NearestFloats(point);
  const double3 index = NearestFloats(Map(toIndex, point));
  const double3 before = floor(index + FLOOR_NUDGE);
  const double3 t = NearestFloats(index - before);
  double3 sum = 0;
  double total = Holds(box, index) ? 0 : 1;
  for (int corner = 0; corner < 1 << DIMENSION && total != 1; ++corner) {
    const int3 after = (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
    float weight = after.x ? t.x : 1 - t.x;
    weight = weight * (after.y ? t.y : 1 - t.y);
    weight = weight * (after.z ? t.z : 1 - t.z);
    if (weight != 0) {
      sum += convert_double3(weight * convert_float3(VectorAt(field, box, Confine(box, convert_int3(before) + after))));
    }
    total += weight;
  }
  return NearestFloats(point + sum);
}

double3 ExtendedShift(__global const FIELD* field, Box box, double3 index) {
  return LinearShift(field, box,
                     fmin(fmax(index, convert_double3(TRIPLE(int3, box.start))), convert_double3(Last(box))));
}

double Bell(double distance) {
  const double square = distance * distance;
  return distance < 1   ? (4 - 6 * square + 3 * square * distance) / 6
         : distance < 2 ? (8 - 12 * distance + 6 * square - square * distance) / 6
                        : 0;
}

// The first of the 4 coefficients along an axis; negative if the field lacks them.
int SplineWeights(double index, int size, double* weights) {
  // An index within 4 last bits of the limit counts as 6 below it.
  const long limit = as_long((double)(size - 2));
  if (!(index >= 1 && index <= as_double(limit + 4))) {
    return -1;
  }
  const double at = index >= as_double(limit - 4) ? as_double(limit - 6) : index;
  const int first = clamp(convert_int(floor(at + 0.5 - 1.5)), 0, size - 4);
  double distance = at - first;
#pragma unroll
  for (int i = 0; i < 4; ++i, distance -= 1) {
    weights[i] = Bell(fabs(distance));
  }
  return first;
}

double3 SplineShift(__global const FIELD* field, Box box, double3 index) {
  double x[4], y[4], z[4] = {1};
  const int3 first = (int3)(SplineWeights(index.x, box.size[0], x), SplineWeights(index.y, box.size[1], y),
                            DIMENSION == 3 ? SplineWeights(index.z, box.size[2], z) : 0);
  double3 sum = 0;
  for (int row = 0; row < (DIMENSION == 3 ? 16 : 4) && all(first >= 0); ++row) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      sum += x[i] * y[row % 4] * z[row / 4] * VectorAt(field, box, first + (int3)(i, row % 4, row / 4));
    }
  }
  return sum;
}
