// Finds a value's bin in an EdgeTable.

typedef struct {
  WORK origin, scale;
  int count; // Of the bins.
} Edges;

int FindBin(Edges edges, __global const WORK* floors, WORK value) {
  const WORK place = (value - edges.origin) * edges.scale;
  int bin = place > 0 ? (int)fmin(place, (WORK)(edges.count - 1)) : 0;
  if (!(value >= floors[bin]) || value >= floors[bin + 1]) {
    bin = 0;
    for (int left = edges.count; left > 1; left -= left / 2) {
      bin += floors[bin + left / 2] <= value ? left / 2 : 0;
    }
  }
  return bin;
}
