// Reads an image of SAMPLE at a continuous index that it holds. The host defines DIMENSION.

double Nearest(__global const SAMPLE* image, Box box, double3 index) {
  return image[Offset(box, Confine(box, convert_int3(floor(index + 0.5))))];
}

double Mix(double a, double b, double fraction, bool isNeeded) {
  return isNeeded ? a + (b - a) * fraction : a;
}

// The pixels about an index. As in stock ITK, a neighbour whose weight is 0 does not count, even if it is NaN.
typedef struct {
  long first, z;
  int x, y; // The steps to the neighbours, or 0.
  double3 t;
} Cell;

Cell CellAt(Box box, double3 index) {
  const int3 before = Confine(box, convert_int3(floor(index + FLOOR_NUDGE)));
  const int3 room = Confine(box, before + 1) - before;
  Cell cell;
  cell.t = index - convert_double3(before);
  cell.x = cell.t.x > 0 ? room.x : 0;
  cell.y = cell.t.y > 0 ? room.y * box.size[0] : 0;
  cell.z = DIMENSION == 3 && cell.t.z > 0 ? (long)room.z * box.size[0] * box.size[1] : 0;
  cell.first = Offset(box, before);
  return cell;
}

// Declares the cell's eight pixels, x fastest.
#define READ_CORNERS(Type, v, p, c) \
  const Type v[8] = {p[0], p[c.x], p[c.y], p[c.y + c.x], p[c.z], p[c.z + c.x], p[c.z + c.y], p[c.z + c.y + c.x]}

double MixCorners(Cell c, const double* v) {
  const double near = Mix(Mix(v[0], v[1], c.t.x, c.x), Mix(v[2], v[3], c.t.x, c.x), c.t.y, c.y);
  const double far = Mix(Mix(v[4], v[5], c.t.x, c.x), Mix(v[6], v[7], c.t.x, c.x), c.t.y, c.y);
  return Mix(near, far, c.t.z, c.z);
}

double Linear(__global const SAMPLE* image, Box box, double3 index) {
  const Cell cell = CellAt(box, index);
  image += cell.first;
  READ_CORNERS(double, values, image, cell);
  return MixCorners(cell, values);
}

double BestLabel(__global const SAMPLE* image, Box box, double3 index) {
  const Cell cell = CellAt(box, index);
  image += cell.first;
  READ_CORNERS(SAMPLE, labels, image, cell);
  SAMPLE winner = 0;
  double best = 0;
  // A label with more than half of the weight cannot be beaten.
  for (int corner = 0; corner < 8 && best < 0.51; ++corner) {
    const SAMPLE label = image[(corner & 1) * cell.x + (corner >> 1 & 1) * cell.y + (corner >> 2) * cell.z];
    double indicator[8];
#pragma unroll
    for (int other = 0; other < 8; ++other) {
      indicator[other] = labels[other] == label ? 1 : 0;
    }
    const double share = MixCorners(cell, indicator);
    winner = share > best || (share == best && share > 0 && label < winner) ? label : winner;
    best = max(best, share);
  }
  return winner;
}

// The images follow each other, and each has this box.
int BestClass(__global const SAMPLE* images, Box box, double3 index, int classes) {
  const Cell cell = CellAt(box, index);
  const WORK x = cell.t.x, y = cell.t.y, z = cell.t.z;
  images += cell.first;
  int winner = 0;
  WORK best = -INFINITY;
#pragma unroll 2
  for (int number = 0; number < classes; ++number, images += (long)box.size[0] * box.size[1] * box.size[2]) {
    READ_CORNERS(WORK, v, images, cell);
#define BLEND(a, b, t, isNeeded) (isNeeded ? MultiplyAdd(b - a, t, a) : a)
    const WORK a = BLEND(v[0], v[1], x, cell.x), b = BLEND(v[2], v[3], x, cell.x);
    const WORK c = BLEND(v[4], v[5], x, cell.x), d = BLEND(v[6], v[7], x, cell.x);
    const WORK near = BLEND(a, b, y, cell.y), far = BLEND(c, d, y, cell.y);
    const WORK value = BLEND(near, far, z, cell.z);
    const bool wins = !(value <= best) && !isnan(best);
    winner = wins ? number : winner;
    best = wins ? value : best;
  }
  return winner;
}

float QuickMix(float a, float b, float fraction) {
  return fma(b - a, fraction, a);
}

// The same in float, at any index. It is not finite near or beyond the edge, nor wherever else it needs Linear's care.
float QuickLinear(__global const SAMPLE* image, Box box, double3 index) {
  // One conversion gives both the pixel and the fraction, and conversions are what a GPU is slowest at.
  const long3 parts = convert_long3_rtn(index * 0x1p32);
  const uint3 at = convert_uint3(parts >> 32) - TRIPLE(uint3, box.start);
  const uint3 last = TRIPLE(uint3, box.size) - 1;
  if ((last.x == 0) | (last.y == 0) | (DIMENSION == 3 && last.z == 0)) {
    return NAN;
  }
  // Without a branch, the loads for several pixels can be under way at once.
  const bool isInner = at.x < last.x && at.y < last.y && (DIMENSION == 2 || at.z < last.z);
  const float3 t = as_float3(convert_uint3(parts) >> 9 | 0x3f800000u) - 1;
  const uint row = box.size[0];
  const ulong slice = DIMENSION == 3 ? (ulong)row * box.size[1] : 0;
  __global const SAMPLE* p = image + (isInner ? at.z * slice + ((ulong)at.y * row + at.x) : 0);
  __global const SAMPLE* q = p + slice;
  const float near = QuickMix(QuickMix(p[0], p[1], t.x), QuickMix((p + row)[0], (p + row)[1], t.x), t.y);
  const float far = QuickMix(QuickMix(q[0], q[1], t.x), QuickMix((q + row)[0], (q + row)[1], t.x), t.y);
  return (DIMENSION == 3 ? QuickMix(near, far, t.z) : near) + (isInner ? -0.0f : NAN);
}

typedef struct {
  int first; // Counted from the start of the line.
  WORK weights[4];
} CubicTaps;

#ifndef EXCEPTED_AXES
#define EXCEPTED_AXES 0
#endif

CubicTaps FindTaps(double index, int start, int axis) {
  const int before = convert_int(floor((float)index)); // Stock ITK's choice of pixels.
  const WORK t = index - before;
  const WORK sixth = (WORK)1 / 6;
  CubicTaps taps;
  taps.weights[3] = sixth * t * t * t;
  taps.weights[0] = sixth + 0.5f * t * (t - 1) - taps.weights[3];
  taps.weights[2] = t + taps.weights[0] - 2 * taps.weights[3];
  taps.weights[1] = 1 - taps.weights[0] - taps.weights[2] - taps.weights[3];
  if ((EXCEPTED_AXES >> axis & 1) != 0) {
    taps.weights[0] = taps.weights[3] = 0;
    taps.weights[1] = 1 - t;
    taps.weights[2] = t;
  }
  taps.first = before - start - 1;
  return taps;
}

int Mirror(int pixel, int length) {
  const int mirrored = min(max(pixel, -pixel), 2 * (length - 1) - max(pixel, -pixel));
  return min(max(mirrored, -mirrored), length - 1);
}

// Double adds term by term, as stock ITK does.
WORK SumTaps(__global const SAMPLE* image, Box box, CubicTaps x, CubicTaps y, CubicTaps z, bool mirrors) {
  const long width = box.size[0];
  const long slice = width * box.size[1];
  image += mirrors ? 0 : (DIMENSION == 3 ? z.first * slice : 0) + y.first * width + x.first;
  WORK sum = 0;
#pragma unroll
  for (int k = 0; k < (DIMENSION == 3 ? 4 : 1); ++k) {
    const WORK depth = DIMENSION == 3 ? z.weights[k] : 1;
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      __global const SAMPLE* row = image + (mirrors ? Mirror(z.first + k, box.size[2]) : k) * slice +
                                   (mirrors ? Mirror(y.first + j, box.size[1]) : j) * width;
      WORK alongX = 0;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const WORK value = row[mirrors ? Mirror(x.first + i, box.size[0]) : i];
#if WORK_IS_FLOAT
        alongX = fma(x.weights[i], value, alongX);
#else
        sum += x.weights[i] * y.weights[j] * depth * value;
#endif
      }
      sum = WORK_IS_FLOAT ? fma(y.weights[j] * depth, alongX, sum) : sum;
    }
  }
  return sum;
}

WORK Cubic(__global const SAMPLE* image, Box box, double3 index) {
  const CubicTaps x = FindTaps(index.x, box.start[0], 0);
  const CubicTaps y = FindTaps(index.y, box.start[1], 1);
  const CubicTaps z = FindTaps(index.z, box.start[2], 2);
  const int3 first = (int3)(x.first, y.first, z.first);
  const int3 isInner = first >= 0 & first + 4 <= TRIPLE(int3, box.size);
  return isInner.x & isInner.y & (DIMENSION == 3 ? isInner.z : -1) ? SumTaps(image, box, x, y, z, false)
                                                                   : SumTaps(image, box, x, y, z, true);
}
