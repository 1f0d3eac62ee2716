// A SeparableWindow of small radius in one pass over memory: x from the tile into local memory, y from there
// into registers, and z across the slices that the work-group marches through. The host defines RADIUS_X and
// RADIUS_Y, of which RADIUS is the greater.

#include "common.cl"
#include "tile.cl"
#include "average.cl"

#define TAPS_X (2 * RADIUS_X + 1)
#define TAPS_Y (2 * RADIUS_Y + 1)
#define TAPS_Z (2 * RADIUS_Z + 1)
#define WORK4 PASTE(WORK, 4)
#define QUADS (GROUP_X / 4)

typedef struct {
  WORK x[TAPS_X], y[TAPS_Y], z[TAPS_Z];
} Weights;

// A work-item sums four neighbours at a time, which share most of their loads.
void SumAlongX(__local const WORK4* tile, Weights weights, __local WORK4* sums) {
#pragma unroll
  for (int first = 0; first < QUADS * TALL; first += THREADS) {
    const int quad = first + get_local_id(0);
    if (first + THREADS <= QUADS * TALL || quad < QUADS * TALL) {
      WORK values[PITCH - GROUP_X + 4];
#pragma unroll
      for (int i = 0; i <= (PITCH - GROUP_X) / 4; ++i) {
        const WORK4 four = tile[quad / QUADS * (PITCH / 4) + quad % QUADS + i];
        values[4 * i] = four.x;
        values[4 * i + 1] = four.y;
        values[4 * i + 2] = four.z;
        values[4 * i + 3] = four.w;
      }
      WORK sum[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        sum[i] = FirstTap(weights.x[0], values[i + RADIUS - RADIUS_X]);
#pragma unroll
        for (int tap = 1; tap < TAPS_X; ++tap) {
          sum[i] = AddTap(weights.x[tap], values[i + RADIUS - RADIUS_X + tap], sum[i]);
        }
      }
      sums[quad] = (WORK4)(sum[0], sum[1], sum[2], sum[3]);
    }
  }
}

KERNEL void separable_fused(Frame frame, __global const IN* restrict input, __global OUT* restrict output,
                            Average average, Weights weights) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  __local WORK4 tile[PITCH / 4 * TALL];
  __local WORK4 sumsX[QUADS * TALL];
  if (frame.size[0] == 0) {
    return;
  }
  average.wholeDivisor = TAPS_X * TAPS_Y * TAPS_Z; // Division by a constant compiles to a multiplication.

  const March march = PlanMarch(frame);

  Fetcher fetcher;
  StartFetcher(&fetcher, frame, march.corner);
  Fetch(&fetcher, frame, input, march.corner.z - RADIUS_Z);

  // sumsZ[row][n] has taken n + 1 slices. Each window is added afresh, so a NaN leaves with its window.
  WORK sumsZ[ROWS][TAPS_Z] = {{0}};
  for (int z = march.corner.z - RADIUS_Z; z <= march.lastZ; ++z) {
    Deposit(&fetcher, InputScale(average), (__local WORK*)tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    Fetch(&fetcher, frame, input, min(z + 1, march.lastZ));
    SumAlongX(tile, weights, sumsX);
    barrier(CLK_LOCAL_MEM_FENCE);

    WORK values[ROWS + 2 * RADIUS_Y];
#pragma unroll
    for (int i = 0; i < ROWS + 2 * RADIUS_Y; ++i) {
      values[i] = ((__local const WORK*)sumsX)[(march.top + RADIUS - RADIUS_Y + i) * GROUP_X + march.column];
    }
    __global OUT* pixel = output + OutputIndex(frame, march.x, march.y, z - RADIUS_Z);
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      WORK sum = FirstTap(weights.y[0], values[row]);
#pragma unroll
      for (int tap = 1; tap < TAPS_Y; ++tap) {
        sum = AddTap(weights.y[tap], values[row + tap], sum);
      }
#pragma unroll
      for (int tap = TAPS_Z - 1; tap > 0; --tap) {
        sumsZ[row][tap] = AddTap(weights.z[tap], sum, sumsZ[row][tap - 1]);
      }
      sumsZ[row][0] = FirstTap(weights.z[0], sum);

      if (row < march.rows && z - RADIUS_Z >= march.corner.z) {
        pixel[row * frame.outRow] = Finish(sumsZ[row][TAPS_Z - 1], average, march.x, march.y + row, z - RADIUS_Z);
      }
    }
  }
}
