// The BlockMoments engine. The host defines the terms VALUE and IS_USED, and FINDS_SUMS.

#include "common.cl"
#include "formula_lanes.cl"
#include "blocks.cl"

typedef struct {
  double count, nanCount, least, greatest, finiteSum, excess, squares;
} Moments;

// As Moments::Add.
Moments Merged(Moments a, Moments b) {
  Moments both = a.count == 0 ? b : a;
  if (a.count != 0 && b.count != 0) {
    both.count = a.count + b.count;
    both.least = fmin(a.least, b.least);
    both.greatest = fmax(a.greatest, b.greatest);
#if FINDS_SUMS
    const double gap = (b.least - a.least) + (b.excess / b.count - a.excess / a.count);
    both.squares += b.squares + gap * gap * (a.count * b.count / both.count);
    both.excess += b.excess + a.count * (a.least - both.least) + b.count * (b.least - both.least);
    both.finiteSum += b.finiteSum;
#endif
  }
  both.nanCount = a.nanCount + b.nanCount;
  return both;
}

KERNEL void moments(Frame frame, EACH_INPUT(DECLARE) __global double* output, Layouts layouts, Formula formula, Blocks blocks) {
  EACH_INPUT(ADVANCE)
  TO_MEMBER(output, INPUT_COUNT + 1);
  __local Moments shares[THREADS];
  const int item = get_local_id(0);
  const Block block = OwnBlock(frame, blocks);

  // The sums are of the distances from the work-item's first value, which keeps them from cancelling.
  int count = 0, used = 0;
  WORK least = INFINITY, greatest = -INFINITY;
  double shift = NAN, distances = 0, squares = 0;
  for (int first = item * LANES; first < block.pixels; first += THREADS * LANES) {
    WORK terms[LANES][TERMS];
    LoadFromBlock(frame, EACH_INPUT(PASS) layouts, formula, block, first, terms);
    EACH_LANE {
      Compute(terms[lane]);
      const bool isThere = first + lane < block.pixels;
      const WORK value = isThere ? terms[lane][VALUE] : NAN;
      used += isThere && terms[lane][IS_USED] != 0 ? 1 : 0;
      least = fmin(least, value);
      greatest = fmax(greatest, value);
      count += isnan(value) ? 0 : 1;
#if FINDS_SUMS
      shift = isnan(shift) ? (double)value : shift;
      const double distance = isnan(value) ? 0 : value - shift;
      distances += distance;
      squares = fma(distance, distance, squares);
#endif
    }
  }

  Moments own = {count, used - count, least, greatest, 0, 0, 0};
  if (FINDS_SUMS && count > 0) {
    own.finiteSum = shift * count + distances;
    own.excess = (shift - least) * count + distances;
    own.squares = squares - distances * (distances / count);
    own.squares = own.squares < 0 ? 0 : own.squares;
  }

  shares[item] = own;
  for (int step = THREADS / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) {
      shares[item] = Merged(shares[item], shares[item + step]);
    }
  }
  if (item == 0 && block.pixels > 0) {
    ((__global Moments*)output)[block.outputIndex] = shares[0];
  }
}
