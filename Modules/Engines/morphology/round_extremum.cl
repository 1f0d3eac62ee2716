// The RoundExtremum engine, marching along z. The host defines IS_GREATEST, and REACHES as the shape's.

#include "common.cl"
#include "order.cl"
#include "tile.cl"

#define PICK(a, b) (IS_GREATEST ? GREATER(a, b) : LESSER(a, b))
#define TAPS (2 * RADIUS + 1)
#define TAPS_Z (2 * RADIUS_Z + 1)
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

typedef struct {
  WORK neutral, boundary;
} Window;

// What one slice gives to each of the work-item's pixels, for each of the shape's planes. The compiler
// computes equal planes once.
void PickInSlice(__local const WORK* corner, WORK neutral, WORK planes[ROWS][TAPS_Z]) {
  const int reaches[TAPS_Z * TAPS] = {REACHES};
  EACH(row, ROWS) {
    EACH(z, TAPS_Z) { planes[row][z] = neutral; }
  }
  EACH(line, ROWS + 2 * RADIUS) {
    __local const WORK* centre = corner + line * PITCH + RADIUS;
    WORK runs[RADIUS + 1];
    runs[0] = centre[0];
    EACH(x, RADIUS) { runs[x + 1] = PICK(runs[x], PICK(centre[-x - 1], centre[x + 1])); }
    EACH(row, ROWS) {
      EACH(z, TAPS_Z) {
        const int y = line - row;
        if (y >= 0 && y < TAPS && reaches[z * TAPS + y] >= 0) {
          planes[row][z] = PICK(planes[row][z], runs[reaches[z * TAPS + y]]);
        }
      }
    }
  }
}

KERNEL void round_extremum(Frame frame, __global const IN* restrict input, __global OUT* restrict output, Window window) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  __local WORK tiles[2][PITCH * TALL];
  if (frame.size[0] == 0) {
    return;
  }
  const March march = PlanMarch(frame);

  Fetcher fetcher;
  StartFetcher(&fetcher, frame, march.corner);
  fetcher.outside = window.boundary;
  Fetch(&fetcher, frame, input, march.corner.z - RADIUS_Z);

  WORK soFar[ROWS][TAPS_Z] = {{0}}; // soFar[row][n] has taken n + 1 slices.
  for (int z = march.corner.z - RADIUS_Z; z <= march.lastZ; ++z) {
    Deposit(&fetcher, 1, tiles[z & 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    Fetch(&fetcher, frame, input, min(z + 1, march.lastZ));
    WORK planes[ROWS][TAPS_Z];
    PickInSlice(tiles[z & 1] + march.top * PITCH + march.column, window.neutral, planes);
    __global OUT* pixel = output + OutputIndex(frame, march.x, march.y, z - RADIUS_Z);
    EACH(row, ROWS) {
#pragma unroll
      for (int tap = TAPS_Z - 1; tap > 0; --tap) {
        soFar[row][tap] = PICK(soFar[row][tap - 1], planes[row][tap]);
      }
      soFar[row][0] = planes[row][0];
      if (row < march.rows && z - RADIUS_Z >= march.corner.z) {
        pixel[row * frame.outRow] = soFar[row][TAPS_Z - 1];
      }
    }
  }
}
