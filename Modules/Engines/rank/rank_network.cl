// The Rank engine for small windows, in registers. It takes pixels in pairs that are neighbours along AXIS, and sorts
// what their windows share once. The compiler drops the exchanges that no median depends on. The host also defines
// GROUP_X, PAIRS (for each work-item), RADIUS_X, RADIUS_Y, RADIUS_Z and IS_GPU.

#include "common.cl"
#include "order.cl"

// A layer is a window's pixels at one place along AXIS.
#define LAYER_X (AXIS == 0 ? 1 : 2 * RADIUS_X + 1)
#define LAYER_Y (AXIS == 1 ? 1 : 2 * RADIUS_Y + 1)
#define LAYER_Z (AXIS == 2 ? 1 : 2 * RADIUS_Z + 1)
#define LAYER (LAYER_X * LAYER_Y * LAYER_Z)
#define STEP (int3)(AXIS == 0, AXIS == 1, AXIS == 2)
#define SHARED_LAYERS (2 * (AXIS == 0 ? RADIUS_X : AXIS == 1 ? RADIUS_Y : RADIUS_Z))
#define SHARED (SHARED_LAYERS * LAYER)
#define MIDDLE ((SHARED + LAYER) / 2)

// PoCL 3.1 takes minutes to compile the larger networks when they are unrolled, and a CPU has no registers for them.
#if IS_GPU
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("nounroll")
#endif

// Batcher's merge exchange, for up to 128 values. Macros make every bound a constant before the compiler unrolls.
#define EXCHANGE(values, count, bit, distance, side)                   \
  UNROLLED for (int i = 0; i < count - (distance); ++i) {              \
    if ((i & bit) == side) {                                           \
      const WORK lesser = LESSER(values[i], values[i + distance]);     \
      values[i + distance] = GREATER(values[i], values[i + distance]); \
      values[i] = lesser;                                              \
    }                                                                  \
  }
#define ROUND(values, count, bit, span) \
  if (span > bit && span < count) { EXCHANGE(values, count, bit, span - bit, bit) }
#define MERGE(values, count, bit)                                                                \
  EXCHANGE(values, count, bit, bit, 0)                                                           \
  ROUND(values, count, bit, 64) ROUND(values, count, bit, 32) ROUND(values, count, bit, 16)      \
  ROUND(values, count, bit, 8) ROUND(values, count, bit, 4) ROUND(values, count, bit, 2)
#define SORT(values, count)                                                                      \
  MERGE(values, count, 64) MERGE(values, count, 32) MERGE(values, count, 16)                     \
  MERGE(values, count, 8) MERGE(values, count, 4) MERGE(values, count, 2) MERGE(values, count, 1)

// Layer 0 is the first of the work-item's first window.
__attribute__((always_inline)) void LoadLayer(Frame frame, __global const IN* input, int3 first, int layer,
                                              WORK* values, int stride) {
  const int3 corner = (int3)(frame.origin[0] - RADIUS_X, frame.origin[1] - RADIUS_Y, frame.origin[2] - RADIUS_Z) + first + layer * STEP;
  UNROLLED for (int line = 0; line < LAYER_Y * LAYER_Z; ++line) {
    const int y = clamp(corner.y + line % LAYER_Y, 0, frame.inSize[1] - 1);
    const int z = clamp(corner.z + line / LAYER_Y, 0, frame.inSize[2] - 1);
    __global const IN* row = input + (z * frame.inSlice + y * frame.inRow);
    UNROLLED for (int x = 0; x < LAYER_X; ++x) {
      values[(line * LAYER_X + x) * stride] = row[clamp(corner.x + x, 0, frame.inSize[0] - 1)];
    }
  }
}

KERNEL void rank_network(Frame frame, __global const IN* restrict input, __global OUT* restrict output) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const int3 run = 1 + STEP * (2 * PAIRS - 1);
  const int3 first = GroupCorner(frame, GROUP_X * run.x, THREADS / GROUP_X * run.y, run.z) +
                     (int3)(get_local_id(0) % GROUP_X, get_local_id(0) / GROUP_X, 0) * run;
  const int3 size = (int3)(frame.size[0], frame.size[1], frame.size[2]);
  if (any(first >= size)) {
    return;
  }
  WORK medians[2 * PAIRS];
  UNROLLED for (int pair = 0; pair < 2 * PAIRS; pair += 2) {
    // Interleaved, each of two layers is sorted alone before they merge, and the compiler reuses that between pairs.
    WORK shared[SHARED];
    UNROLLED for (int layer = 0; layer < SHARED_LAYERS; ++layer) {
      LoadLayer(frame, input, first, pair + layer + 1, shared + layer, SHARED_LAYERS);
    }
    SORT(shared, SHARED)
    UNROLLED for (int side = 0; side < 2; ++side) {
      WORK own[LAYER];
      LoadLayer(frame, input, first, pair + side * (SHARED_LAYERS + 1), own, 1);
      SORT(own, LAYER)
      // The window's lower half is some own values and the rest shared; the best such split ends on the median.
      WORK median = shared[MIDDLE];
      UNROLLED for (int taken = 1; taken <= LAYER; ++taken) {
        median = LESSER(median, GREATER(shared[MIDDLE - taken], own[taken - 1]));
      }
      medians[pair + side] = median;
    }
  }
  UNROLLED for (int i = 0; i < 2 * PAIRS; ++i) {
    const int3 pixel = first + i * STEP;
    if (all(pixel < size)) {
      output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)] = medians[i];
    }
  }
}
