// The counterpart of Parzen.h.

typedef struct {
  double fixedWidth, fixedOffset, perMovingWidth, movingOffset, least, greatest;
  int bins, isInFloat;
} Parzen;

int BinAt(Parzen parzen, double place) {
  return (int)fmin(fmax(place, 2.0), parzen.bins - 3.0);
}

// The first of the pair's four cells, or -1. The fraction says how far it lies from the second towards the third.
int FirstCell(Parzen parzen, double fixed, double moving, double* fraction) {
  const double quotient = (parzen.isInFloat ? (float)fixed : fixed) / parzen.fixedWidth;
  const double row = parzen.isInFloat ? (float)quotient - (float)parzen.fixedOffset : quotient - parzen.fixedOffset;
  const double place = moving * parzen.perMovingWidth - parzen.movingOffset;
  const int bin = BinAt(parzen, place);
  *fraction = place - bin;
  return isfinite(row) && moving >= parzen.least && moving <= parzen.greatest ? BinAt(parzen, row) * parzen.bins + bin - 1 : -1;
}

double4 SharesAt(double t) {
  return (((double4)(-1, 3, -3, 1) * t + (double4)(3, -6, 3, 0)) * t + (double4)(-3, 0, 3, 0)) * (t / 6) + (double4)(1, 4, 1, 0) / 6;
}

double4 SlopesAt(double t) {
  return (double4)((1 - t) * (1 - t) * 0.5, t * (2 - 1.5 * t), t * (1.5 * t - 1) - 0.5, t * t * -0.5);
}
