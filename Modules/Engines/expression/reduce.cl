// The Reduce engine. GROUP_X work-items take a row between them, and the first few add up their shares. The host
// defines SUMMED as a list of terms.

#include "common.cl"
#include "formula.cl"

KERNEL void reduce(Frame frame, EACH_INPUT(DECLARE) __global OUT* output, Layouts layouts, Formula formula, WORK gain) {
  EACH_INPUT(ADVANCE)
  TO_MEMBER(output, INPUT_COUNT + 1);
  // There is no early return; see expression.cl.
  __local WORK shares[SUMMED_COUNT][THREADS];
  const int item = get_local_id(0);
  const int3 result = GroupCorner(frame, THREADS / GROUP_X, 1, 1) + (int3)(item / GROUP_X, 0, 0);
  const int length = result.x < frame.size[0] ? frame.inSize[0] : 0;
  const int summed[] = {SUMMED};

  WORK own[SUMMED_COUNT] = {0};
#pragma unroll 4 // So that the loads of several pixels are under way.
  for (int x = item % GROUP_X; x < length; x += GROUP_X) {
    WORK terms[TERMS];
    Load(frame, EACH_INPUT(PASS) layouts, formula, (int3)(x, result.x, result.y), terms);
    Compute(terms);
#pragma unroll
    for (int sum = 0; sum < SUMMED_COUNT; ++sum) {
      own[sum] += terms[summed[sum]];
    }
  }
#pragma unroll
  for (int sum = 0; sum < SUMMED_COUNT; ++sum) {
    shares[sum][item] = own[sum];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (length > 0 && item % GROUP_X < SUMMED_COUNT) {
    const int sum = item % GROUP_X;
    WORK total = shares[sum][item - sum];
    for (int other = 1; other < GROUP_X; ++other) {
      total += shares[sum][item - sum + other];
    }
    output[OutputIndex(frame, result.x, result.y, 0) * SUMMED_COUNT + sum] = total * gain;
  }
}
