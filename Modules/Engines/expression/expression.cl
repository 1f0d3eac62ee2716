// The Expression engine. The output may be an input. The host defines RESULT as a term, which is the test between
// the choices if it defines CHOOSES, and COUNTED as a list of terms.

#include "common.cl"
#include "counts.cl"
#include "formula.cl"
#include "rows.cl"

typedef struct {
  OUT ifSo, otherwise;
} Choices;

KERNEL void expression(Frame frame, EACH_INPUT(DECLARE) __global OUT* output, Layouts layouts, Formula formula, Choices choices
#if COUNTED_COUNT
                       , __global uint* counts
#endif
) {
  EACH_INPUT(ADVANCE)
  TO_MEMBER(output, INPUT_COUNT + 1);
  // An empty frame has no rows, so it needs no early return. With one, PoCL 3.1 would send the whole group down
  // its first item's branches after the last barrier.
  const int3 first = FirstPixel(frame);
  const int rows = RowsInBox(frame, first);
  const int counted[] = {COUNTED};
  uint passed[COUNTED_COUNT + 1] = {0};

  // All the loads come before the first store, so that they overlap.
  WORK terms[ROWS][TERMS];
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    Load(frame, EACH_INPUT(PASS) layouts, formula, first, row, row < rows, terms[row]);
  }
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    if (row < rows) {
      Compute(terms[row]);
#pragma unroll
      for (int test = 0; test < COUNTED_COUNT; ++test) {
        passed[test] += terms[row][counted[test]] != 0 ? 1 : 0;
      }
      const WORK result = terms[row][RESULT];
      output[OutputIndex(frame, first.x, first.y + row, first.z)] =
          !CHOOSES ? ToOutput(result) : result != 0 ? choices.ifSo : choices.otherwise;
    }
  }

#if COUNTED_COUNT
  TO_MEMBER(counts, INPUT_COUNT + 5);
  __local uint ofGroup[COUNTED_COUNT];
  const int item = get_local_id(0);
  if (item < COUNTED_COUNT) {
    ofGroup[item] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int test = 0; test < COUNTED_COUNT; ++test) {
    if (passed[test] != 0) {
      atomic_add(&ofGroup[test], passed[test]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < COUNTED_COUNT) {
    AddToCount(counts + 2 * item, ofGroup[item]);
  }
#endif
}
