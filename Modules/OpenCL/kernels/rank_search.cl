// The Rank engine for any window. It narrows the range of values that could hold the median by counting the window
// against pivots, until the median is among the first few in that range. A work-item's pixels share each load. The
// host defines KEY as the signed integer type of WORK's size.

#include "common.cl"
#include "order.cl"
#include "rows.cl"

typedef struct {
  int x, y, z;
} Radius;

#if WORK_IS_INTEGER
#define HIGHEST (WORK)((WORK)-1 < 0 ? INT_MAX : UINT_MAX)
#define LOWEST (WORK)~HIGHEST
#define ToKey(value) (value)
#define ToValue(key) (key)
#else
#define HIGHEST (WORK)INFINITY
#define LOWEST -HIGHEST
// Real values are ordered as their bits are, once the negative ones are counted down from zero.
#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
KEY ToKey(WORK value) {
  const KEY bits = PASTE(as_, KEY)(value);
  return bits < 0 ? SIGN - bits : bits;
}
WORK ToValue(KEY key) {
  const KEY bits = key < 0 ? SIGN - key : key;
  return PASTE(as_, WORK)(bits);
}
#endif

#define FEW 4
#define EACH_ROW _Pragma("unroll") for (int row = 0; row < ROWS; ++row)

// Runs BODY for each row, and each `value` of each line that any row reaches. `isInReach` says whether this one does.
#define SWEEP(BODY)                                                                             \
  for (int dz = -radius.z; dz <= radius.z; ++dz) {                                              \
    const int z = clamp(frame.origin[2] + first.z + dz, 0, frame.inSize[2] - 1);                \
    for (int dy = -radius.y; dy < radius.y + ROWS; ++dy) {                                      \
      const int y = clamp(frame.origin[1] + first.y + dy, 0, frame.inSize[1] - 1);              \
      __global const IN* line = input + (z * frame.inSlice + y * frame.inRow);                  \
      for (int dx = -radius.x; dx <= radius.x; ++dx) {                                          \
        const WORK value = line[clamp(frame.origin[0] + first.x + dx, 0, frame.inSize[0] - 1)]; \
        EACH_ROW {                                                                              \
          const bool isInReach = abs(dy - row) <= radius.y;                                     \
          BODY                                                                                  \
        }                                                                                       \
      }                                                                                         \
    }                                                                                           \
  }

// The median lies from `least` to `greatest`. `below` values lie below that range, and `upTo` not above it.
typedef struct {
  WORK least, greatest;
  int below, upTo;
} Range;

bool IsOpen(Range range, int rank) {
  return ToKey(range.least) < ToKey(range.greatest) && rank - range.below >= FEW;
}

// Mostly a guess, as if the values were spread evenly. Halving the keys now and then bounds the worst case.
WORK Pivot(Range range, int rank, int round) {
  const float share = (rank - range.below - (FEW - 1) / 2.0f) / (range.upTo - range.below);
  const float width = (float)range.greatest - (float)range.least;
  const bool guesses = (round < 4 || round % 2 == 1) && width < 1e9f;
  const WORK guess = range.least + (WORK)(guesses ? share * width : 0);
  return guesses && guess >= range.least && guess < range.greatest ? guess : ToValue(hadd(ToKey(range.least), ToKey(range.greatest)));
}

KERNEL void rank_search(Frame frame, __global const IN* restrict input, __global OUT* restrict output, Radius radius) {
  const int3 first = FirstPixel(frame);
  const int rows = RowsInBox(frame, first);
  if (rows <= 0) {
    return;
  }
  const int pixels = (2 * radius.x + 1) * (2 * radius.y + 1) * (2 * radius.z + 1);
  const int rank = pixels / 2;
  Range ranges[ROWS];
  EACH_ROW { ranges[row] = (Range){LOWEST, HIGHEST, 0, pixels}; }

  bool isOpen = true;
  for (int round = 0; isOpen; ++round) {
    if (round % 6 == 0) {
      // Shrinking the range to the values in it ends the search among equal ones.
      WORK least[ROWS], greatest[ROWS];
      EACH_ROW {
        least[row] = ranges[row].greatest;
        greatest[row] = ranges[row].least;
      }
      SWEEP(if (isInReach && value >= ranges[row].least) { least[row] = LESSER(least[row], value); }
            if (isInReach && value <= ranges[row].greatest) { greatest[row] = GREATER(greatest[row], value); })
      EACH_ROW {
        ranges[row].least = least[row];
        ranges[row].greatest = greatest[row];
      }
    }
    WORK pivots[ROWS];
    int counts[ROWS] = {0};
    EACH_ROW { pivots[row] = Pivot(ranges[row], rank, round); }
    SWEEP(if (isInReach && value <= pivots[row]) { ++counts[row]; })
    isOpen = false;
    EACH_ROW {
      const Range was = ranges[row];
      if (IsOpen(was, rank)) {
        ranges[row] = counts[row] > rank ? (Range){was.least, pivots[row], was.below, counts[row]}
                                         : (Range){ToValue(ToKey(pivots[row]) + 1), was.greatest, counts[row], was.upTo};
      }
      isOpen |= IsOpen(ranges[row], rank);
    }
  }

  WORK firsts[ROWS][FEW];
#pragma unroll
  for (int i = 0; i < ROWS * FEW; ++i) {
    firsts[i / FEW][i % FEW] = HIGHEST;
  }
  SWEEP(WORK next = isInReach && value >= ranges[row].least ? value : HIGHEST;
        _Pragma("unroll") for (int i = 0; i < FEW; ++i) {
          const WORK lesser = LESSER(firsts[row][i], next);
          next = GREATER(firsts[row][i], next);
          firsts[row][i] = lesser;
        })
  EACH_ROW {
    WORK median = firsts[row][0];
#pragma unroll
    for (int i = 1; i < FEW; ++i) {
      median = rank - ranges[row].below == i ? firsts[row][i] : median;
    }
    if (row < rows) {
      output[OutputIndex(frame, first.x, first.y + row, first.z)] = median;
    }
  }
}
