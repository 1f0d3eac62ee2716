// The JointHistogram engine. In stage 0 each work-group fills a table from its share of the points, and stage 1 adds the tables
// up. The host defines DIMENSION.
//
// A work-item owns one column of every fourth cell, and takes the points in order. So there are no atomics, and the sums
// repeat. There is no early return; see expression.cl.

#include "common.cl"
#include "parzen.cl"

#define MOMENTS (DIMENSION * (DIMENSION + 1))
#define COLUMNS (MOMENTS + 1)

KERNEL void joint_histogram(Frame frame, __global const IN* fixed, __global const IN* moving, __global const float* gradients,
                            __global const float* arms, __global double* output, __global double* tables, Parzen parzen,
                            int points, int share, int stage) {
  __local int cells[THREADS];
  __local double taps[THREADS * 8]; // Each point's shares, and then its slopes.
  __local float factors[THREADS * COLUMNS];
  const int item = get_local_id(0);
  const int size = frame.size[0] * frame.size[1];
  const bool fills = stage == 0 && size > 0;
  __global double* table = tables + (fills ? (long)get_group_id(0) * size : 0);
  for (int entry = item; entry < (fills ? size : 0); entry += THREADS) {
    table[entry] = 0;
  }

  const int column = item % COLUMNS;
  const int lane = item / COLUMNS;
  const int first = fills ? get_group_id(0) * share : 0;
  const int end = fills ? min(first + share, points) : 0;
  int heldCell = 0;
  double held = 0;
  for (int chunk = first; chunk < end; chunk += THREADS) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const long point = min(chunk + item, end - 1);
    double fraction;
    const int found = FirstCell(parzen, fixed[point], moving[point], &fraction);
    cells[item] = chunk + item < end ? found : -1;
    vstore4(SharesAt(fraction), 2 * item, taps);
    vstore4(SlopesAt(fraction), 2 * item + 1, taps);
    factors[item * COLUMNS + MOMENTS] = 1;
#if DIMENSION > 0
#pragma unroll
    for (int moment = 0; moment < MOMENTS; ++moment) {
      const int part = moment % (DIMENSION + 1);
      factors[item * COLUMNS + moment] =
          gradients[point * DIMENSION + moment / (DIMENSION + 1)] * (part == 0 ? 1 : arms[point * DIMENSION + max(part - 1, 0)]);
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int next = 0; next < (lane < 4 ? THREADS : 0); ++next) {
      const int cell = cells[next];
      const int tap = (lane - cell) & 3;
      if (cell >= 0) {
        if (cell + tap != heldCell && held != 0) {
          table[heldCell * COLUMNS + column] += held;
          held = 0;
        }
        heldCell = cell + tap;
        held += taps[next * 8 + (column < MOMENTS ? 4 : 0) + tap] * factors[next * COLUMNS + column];
      }
    }
  }
  if (held != 0) {
    table[heldCell * COLUMNS + column] += held;
  }

  if (stage == 1 && get_global_id(0) < size) {
    double sum = 0;
    for (int block = 0; block * share < points; ++block) {
      sum += tables[(long)block * size + get_global_id(0)];
    }
    output[get_global_id(0)] = sum;
  }
}
