// Reads an image of SAMPLE through a spline, a sinc or a Gaussian, at a continuous index that it holds. The host defines TAPS, which
// for a Gaussian is only a bound.

typedef struct {
  double scales[3], reaches[3], logGammaOfHalf;
  int window, isZeroOutside, sumsToOne;
} KernelShape;

enum { kCosine, kHamming, kWelch, kLanczos, kBlackman };

// Each of these fills in the weights along one axis, and gives the pixel of the first.

int SplineTaps(double index, WORK* weights) {
  const float shift = TAPS % 2 == 1 ? 0.5f : 0.0f;
  const int centre = convert_int(floor((float)index + shift)); // Stock ITK's choice of pixels.
  const WORK t = index - centre + shift;
  weights[0] = 1;
#pragma unroll
  for (int degree = 1; degree < TAPS; ++degree) {
    weights[degree] = 0;
#pragma unroll
    for (int tap = degree; tap >= 0; --tap) {
      const WORK fromLeft = tap > 0 ? (t + (degree - tap)) * weights[max(tap - 1, 0)] : 0;
      weights[tap] = (fromLeft + (tap + 1 - t) * weights[tap]) * ((WORK)1 / degree);
    }
  }
  return centre - (TAPS - 1) / 2;
}

int SincTaps(KernelShape shape, double index, WORK* weights) {
  const WORK pi = M_PI;
  const int radius = TAPS / 2;
  const int nearest = convert_int(rint(index));
  const WORK offset = fabs(index - nearest) > 1e-17 ? index - nearest : 0;
  const WORK wave = sinpi(offset) / pi;
  const int first = nearest - (offset < 0 ? radius : radius - 1);
  WORK total = 0;
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap) {
    const int whole = nearest - first - tap;
    const WORK distance = offset + whole;
    const WORK share = distance / max(radius, 1);
    WORK window = 1 - share * share;
    if (shape.window == kLanczos) {
      window = sinpi(share) / (pi * share);
    } else if (shape.window != kWelch) {
      const WORK cosine = cospi(shape.window == kCosine ? share / 2 : share);
      window = shape.window == kCosine    ? cosine
               : shape.window == kHamming ? (WORK)0.54 + (WORK)0.46 * cosine
                                          : (WORK)0.34 + ((WORK)0.5 + (WORK)0.16 * cosine) * cosine;
    }
    weights[tap] = offset != 0 ? window * ((whole & 1) != 0 ? -wave : wave) / distance : whole == 0 ? 1 : 0;
    total += weights[tap];
  }
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap) {
    weights[tap] = shape.sumsToOne ? weights[tap] / total : weights[tap];
  }
  return first;
}

// Stock ITK takes it for an incomplete gamma function, whose series or continued fraction it cuts off at a relative 3e-7.
double ErrorFunction(KernelShape shape, double value) {
  const double x = value * value;
  const double factor = exp(-x + 0.5 * log(x) - shape.logGammaOfHalf);
  if (x < 1.5) {
    double term = 2, sum = 2;
    for (double divisor = 1.5; term >= sum * 3e-7; divisor += 1) {
      term *= x / divisor;
      sum += term;
    }
    return copysign(sum * factor, value);
  }
  double b = x + 1 - 0.5, c = 1e30, d = 1 / b, fraction = d, change = 0;
  for (int step = 1; step <= 100 && fabs(change - 1) >= 3e-7; ++step) {
    const double a = step * (0.5 - step);
    b += 2;
    d = 1 / (a * d + b);
    c = b + a / c;
    change = d * c;
    fraction *= change;
  }
  return copysign(1 - factor * fraction, value);
}

// `count` becomes the number of weights, which sum to 1.
int GaussianTaps(KernelShape shape, Box box, int axis, double index, WORK* weights, int* count) {
  const double2 ends = index + 0.5 + (double2)(-shape.reaches[axis], shape.reaches[axis]);
  const int first = max(convert_int(floor(INDICES_IN_FLOAT ? (float)ends.x : ends.x)), box.start[axis]);
  const int end = min(convert_int(ceil(INDICES_IN_FLOAT ? (float)ends.y : ends.y)), box.start[axis] + box.size[axis]);
  *count = min(end - first, TAPS);
  double edge = (-0.5 - index + first) * shape.scales[axis];
  double before = ErrorFunction(shape, edge);
  const double start = before;
  for (int tap = 0; tap < *count; ++tap) {
    edge += shape.scales[axis];
    const double after = ErrorFunction(shape, edge);
    weights[tap] = after - before;
    before = after;
  }
  for (int tap = 0; tap < *count; ++tap) {
    weights[tap] /= before - start;
  }
  return first;
}

typedef struct {
  int count;
  int pixels[TAPS]; // Counted from the start of the line.
  WORK weights[TAPS];
} AxisTaps;

void FindAxisTaps(KernelShape shape, Box box, int axis, double index, AxisTaps* taps) {
  const int length = box.size[axis];
  taps->count = TAPS;
  const int first = INTERPOLATION == SPLINE ? SplineTaps(index, taps->weights)
                    : INTERPOLATION == SINC ? SincTaps(shape, index, taps->weights)
                                            : GaussianTaps(shape, box, axis, index, taps->weights, &taps->count);
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap) {
    const int pixel = first + tap - box.start[axis];
    taps->pixels[tap] = INTERPOLATION == SPLINE ? Mirror(pixel, length) : clamp(pixel, 0, length - 1);
    if ((EXCEPTED_AXES >> axis & 1) != 0) {
      taps->weights[tap] = fmax(1 - fabs(index - (first + tap)), 0.0);
    }
    if (INTERPOLATION == SINC && shape.isZeroOutside && taps->pixels[tap] != pixel) {
      taps->weights[tap] = 0;
    }
  }
}

WORK ThroughKernel(__global const SAMPLE* image, Box box, KernelShape shape, double3 index) {
  AxisTaps x, y, z;
  FindAxisTaps(shape, box, 0, index.x, &x);
  FindAxisTaps(shape, box, 1, index.y, &y);
  if (DIMENSION == 3) {
    FindAxisTaps(shape, box, 2, index.z, &z);
  }
  WORK sum = 0;
  for (int k = 0; k < (DIMENSION == 3 ? z.count : 1); ++k) {
    __global const SAMPLE* slice = image + (DIMENSION == 3 ? (long)z.pixels[k] * box.size[0] * box.size[1] : 0);
    WORK alongY = 0;
    for (int j = 0; j < y.count; ++j) {
      __global const SAMPLE* row = slice + (long)y.pixels[j] * box.size[0];
      WORK alongX = 0;
      for (int i = 0; i < x.count; ++i) {
        alongX = fma(x.weights[i], (WORK)row[x.pixels[i]], alongX);
      }
      alongY = fma(y.weights[j], alongX, alongY);
    }
    sum = DIMENSION == 3 ? fma(z.weights[k], alongY, sum) : alongY;
  }
  return sum;
}
