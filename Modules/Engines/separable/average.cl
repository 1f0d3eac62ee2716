// What the SeparableWindow kernels share. The host defines WEIGHTED, DIVIDES and SHRINKS.

#if WORK_IS_INTEGER
#define SCALAR float
#else
#define SCALAR WORK
#endif

typedef struct {
  SCALAR inputScale;
  SCALAR divisor;
  SCALAR gain;
  int wholeDivisor;
  int counted[3]; // The radius within which a shrinking window counts pixels.
  int lower[3];   // The image's first and last pixel, from the box's first.
  int upper[3];
} Average;

WORK InputScale(Average average) {
  return WORK_IS_FLOAT ? average.inputScale : 1;
}

WORK AddTap(WORK weight, WORK value, WORK sum) {
  return WEIGHTED ? MultiplyAdd(weight, value, sum) : sum + value;
}

WORK FirstTap(WORK weight, WORK value) {
  return WEIGHTED ? weight * value : value;
}

#define COUNTED(axis, index)                                     \
  (min(index + average.counted[axis], average.upper[axis]) -     \
   max(index - average.counted[axis], average.lower[axis]) + 1)

// OpenCL's float division may be 2.5 ulp off. One Newton step repairs that, so flat regions stay flat.
float FloatQuotient(float sum, float divisor) {
  const float reciprocal = 1.0f / divisor;
  const float estimate = sum * reciprocal;
  const float quotient = fma(fma(-estimate, divisor, sum), reciprocal, estimate);
  const float overflowed = fabs(sum) <= FLT_MAX ? copysign(FLT_MAX, sum) : sum;
  return fabs(quotient) <= FLT_MAX ? quotient : overflowed;
}

OUT Finish(WORK sum, Average average, int x, int y, int z) {
#if !DIVIDES
  return ToOutput(sum * (WORK_IS_FLOAT ? (WORK)average.gain : 1));
#elif WORK_IS_INTEGER
  const int divisor = SHRINKS ? COUNTED(0, x) * COUNTED(1, y) * COUNTED(2, z) : average.wholeDivisor;
  return OUT_IS_INTEGER ? (OUT)(sum / divisor) : FromFloat(FloatQuotient(sum, divisor));
#else
  const WORK divisor = average.divisor * (SHRINKS ? (WORK)COUNTED(0, x) * COUNTED(1, y) * COUNTED(2, z) : 1);
  return ToOutput(WORK_IS_FLOAT ? FloatQuotient(sum, divisor) : sum / divisor);
#endif
}
