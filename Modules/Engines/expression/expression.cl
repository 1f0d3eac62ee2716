// The Expression engine. The output may be an input. The host defines RESULT as a term, which is the test between
// the choices if it defines CHOOSES, and COUNTED as a list of terms.

#include "common.cl"
#include "counts.cl"
#include "formula_lanes.cl"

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
  // An empty frame has no lanes, so it needs no early return. With one, PoCL 3.1 would send the whole group down
  // its first item's branches after the last barrier.
  const Lanes lanes = OutputLanes(frame, output);
  const int counted[] = {COUNTED};
  uint passed[COUNTED_COUNT + 1] = {0};

  WORK terms[LANES][TERMS];
  LoadLanes(frame, EACH_INPUT(PASS) layouts, formula, lanes.pixel, lanes.first, lanes.end, terms);
  OUT results[LANES];
  EACH_LANE {
    Compute(terms[lane]);
#pragma unroll
    for (int test = 0; test < COUNTED_COUNT; ++test) {
      passed[test] += lane >= lanes.first && lane < lanes.end && terms[lane][counted[test]] != 0 ? 1 : 0;
    }
    const WORK result = terms[lane][RESULT];
    results[lane] = !CHOOSES ? ToOutput(result) : result != 0 ? choices.ifSo : choices.otherwise;
  }
  StoreLanes(results, lanes.first, lanes.end, lanes.output);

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
