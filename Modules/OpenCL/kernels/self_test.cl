// Exercises what the other kernels rely on: local memory, barriers, and exactly rounded arithmetic.
// Each work-item combines its own value with that of the work-item opposite.

#include "common.cl"

KERNEL void self_test(Frame frame, __global const IN* input, __global OUT* output) {
  __local WORK values[THREADS];
  if (frame.size[0] == 0) {
    return;
  }
  const int item = get_local_id(0);
  values[item] = input[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  output[get_global_id(0)] = values[item] * values[THREADS - 1 - item] + values[item];
}
