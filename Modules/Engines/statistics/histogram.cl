// The BlockHistogram engine. The host defines the term VALUE, and LOCAL_BINS as the room for a work-group's own counts, if
// there is enough. For KeyRanges it defines the types KEYED and KEY, and KEYED_IS_INTEGER.

#include "common.cl"
#include "counts.cl"
#include "formula_lanes.cl"
#include "blocks.cl"

#ifdef KEY
typedef struct {
  int ranges, shift, length;
} Bins;
#define TABLE KEY
#define BIN_COUNT (bins.ranges * bins.length)

// As in Keys.h.
KEY KeyOf(WORK value) {
  const KEY sign = (KEY)1 << (8 * sizeof(KEY) - 1);
#if KEYED_IS_INTEGER
  return (KEY)(KEYED)value ^ ((KEYED)-1 < 0 ? sign : 0);
#else
  const KEY bits = PASTE(as_, KEY)((KEYED)value + (KEYED)0);
  return bits ^ (bits < sign ? sign : ~(KEY)0);
#endif
}

// -1 if it is in none.
int FindBin(Bins bins, __global const KEY* starts, WORK value) {
  const KEY key = KeyOf(value);
  int range = 0;
  for (int left = bins.ranges; left > 1; left -= left / 2) {
    range += starts[range + left / 2] <= key ? left / 2 : 0;
  }
  const KEY place = (key - starts[range]) >> bins.shift;
  return key >= starts[range] && place < bins.length ? range * bins.length + (int)place : -1;
}
#else
#include "edges.cl"
#define Bins Edges
#define TABLE WORK
#define BIN_COUNT bins.count
#endif

#if LOCAL_BINS
#define ADD_TO(bin, count) atomic_add(&ofGroup[bin], count)
#else
#define ADD_TO(bin, count) AddToCount(counts + 2 * (long)bin, count)
#endif

KERNEL void histogram(Frame frame, EACH_INPUT(DECLARE) __global uint* output, Layouts layouts, Formula formula, Blocks blocks,
                      __global uint* counts, Bins bins, __global const TABLE* table) {
  EACH_INPUT(ADVANCE)
  TO_MEMBER(output, INPUT_COUNT + 1);
  TO_MEMBER(counts, INPUT_COUNT + 5);
  __local uint ofGroup[LOCAL_BINS + 1]; // The last is the sum of the bin numbers.
  const int item = get_local_id(0);
  const Block block = OwnBlock(frame, blocks);
  const int localBins = LOCAL_BINS != 0 && block.pixels > 0 ? BIN_COUNT : 0;
  for (int bin = item; bin < localBins; bin += THREADS) {
    ofGroup[bin] = 0;
  }
  if (item == 0) {
    ofGroup[LOCAL_BINS] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // A run of one bin is added at once, or a flat background would have all work-items wait on one count.
  int current = 0;
  uint run = 0, sum = 0;
  for (int first = item * LANES; first < block.pixels; first += THREADS * LANES) {
    WORK terms[LANES][TERMS];
    LoadFromBlock(frame, EACH_INPUT(PASS) layouts, formula, block, first, terms);
    EACH_LANE {
      Compute(terms[lane]);
      const WORK value = terms[lane][VALUE];
      const int bin = first + lane < block.pixels && !isnan(value) ? FindBin(bins, table, value) : -1;
      if (bin >= 0) {
        if (bin != current) {
          ADD_TO(current, run);
          current = bin;
          run = 0;
        }
        ++run;
        sum += bin;
      }
    }
  }
  if (run != 0) {
    ADD_TO(current, run);
    atomic_add(&ofGroup[LOCAL_BINS], sum);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < localBins; bin += THREADS) {
    AddToCount(counts + 2 * bin, ofGroup[bin]);
  }
  if (item == 0 && block.pixels > 0) {
    output[block.outputIndex] = ofGroup[LOCAL_BINS];
  }
}
