// The LabelSums engine. A work-item walks a column of its group's block along y, and adds each run of one label to a record in
// local memory. The host defines the types VALUE and REAL, HAS_VALUES, IS_SCALED, and how many pixels it loads AHEAD. There is no
// early return; see expression.cl.

#include "common.cl"
#include "counts.cl"
#include "label_list.cl"

#define BLOCK_X 64
#define BLOCK_Y 128
#define BLOCK_Z 4
#define WHOLE 0x1p21f
#define SUMS (IS_SCALED ? 4 : 5)
#define MAXIMA (IS_SCALED ? 2 : 8)
#define WORDS (2 * SUMS + MAXIMA)
#define RECORDS 64 // A label that finds no room among these goes straight to the table.

typedef struct {
  struct {
    long row, slice, first;
  } of[2];
  int size[3];
  int corner[3]; // Within the whole region.
} Region;

#if IS_SCALED
typedef struct {
  double shift, scale;
  uint highHalves[2];
} Scaling;
#else
typedef int Scaling;
#endif

typedef struct {
  int place; // Of the label; -1 if it has none.
  int3 first;
  int known;
  REAL least, greatest;
#if IS_SCALED
  double shift, scale, sum, squares;
#endif
} Run;

#if HAS_VALUES
ulong KeyOf(double value) {
  const ulong bits = as_ulong(value + 0.0), sign = 1ul << 63;
  return bits ^ (bits < sign ? sign : ~0ul);
}
#endif

void Describe(Run run, int end, __global const Scaling* scalings, uint* sums, uint* maxima) {
#if IS_SCALED
#pragma unroll
  for (int field = 0; field < 2; ++field) {
    const double scaled = (field == 0 ? run.sum : run.squares) * WHOLE, whole = floor(scaled);
    sums[2 * field] = (int)whole + (field == 0 ? run.known * (int)WHOLE : 0);
    sums[2 * field + 1] = convert_uint_sat_rte((scaled - whole) * 0x1p32f);
    const ulong key = field == 0 ? KeyOf(run.greatest) : ~KeyOf(run.least);
    maxima[field] = key >> 32 == scalings[run.place].highHalves[field] ? (uint)key : 0;
  }
#else
  const uint count = end - run.first.y;
  sums[0] = count;
  sums[1] = count * run.first.x;
  sums[2] = count * run.first.y + count * (count - 1) / 2;
  sums[3] = count * run.first.z;
  sums[4] = run.known;
  maxima[0] = run.first.x;
  maxima[1] = ~run.first.x;
  maxima[2] = end - 1;
  maxima[3] = ~run.first.y;
  maxima[4] = run.first.z;
  maxima[5] = ~run.first.z;
  maxima[6] = maxima[7] = 0;
#if HAS_VALUES
  maxima[6] = KeyOf(run.greatest) >> 32;
  maxima[7] = ~KeyOf(run.least) >> 32;
#endif
#endif
}

// For a record in either memory.
#define ADD_RECORD(words, sums, maxima)                                                                     \
  _Pragma("unroll") for (int field = 0; field < SUMS; ++field) {                                            \
    if (sums[field] != 0 && atomic_add(words + 2 * field, sums[field]) > UINT_MAX - sums[field]) {          \
      atomic_inc(words + 2 * field + 1);                                                                    \
    }                                                                                                       \
  }                                                                                                         \
  _Pragma("unroll") for (int field = 0; field < MAXIMA; ++field) { atomic_max(words + 2 * SUMS + field, maxima[field]); }

void Close(Run run, int end, __global const Scaling* scalings, __local int* owners, __local uint* records, __global uint* counts) {
  uint sums[SUMS], maxima[MAXIMA];
  Describe(run, end, scalings, sums, maxima);
  int record = (uint)run.place * 2654435761u >> 26;
  bool isOwn = false;
  for (int tried = 0; tried < 4 && !isOwn; ++tried) {
    record = (record + 1) % RECORDS;
    const int owner = atomic_cmpxchg(owners + record, -1, run.place);
    isOwn = owner < 0 || owner == run.place;
  }
  if (isOwn) {
    ADD_RECORD(records + record * WORDS, sums, maxima)
  } else {
    ADD_RECORD(counts + (long)run.place * WORDS, sums, maxima)
  }
}

KERNEL void label_sums(Frame frame, __global const IN* input, __global const VALUE* second, __global uint* output,
                       __global uint* counts, Region region, __global const IN* labels, int count,
                       __global const Scaling* scalings) {
  TO_MEMBER(input, 1);
  TO_MEMBER(second, 2);
  TO_MEMBER(output, 3);
  TO_MEMBER(counts, 4);
  __local int owners[RECORDS];
  __local uint records[RECORDS * WORDS + 1]; // The last is the sum of the places.
  const int item = get_local_id(0);
  for (int word = item; word <= RECORDS * WORDS; word += THREADS) {
    records[word] = 0;
  }
  for (int record = item; record < RECORDS; record += THREADS) {
    owners[record] = -1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int3 block = GroupCorner(frame, 1, 1, 1);
  const int3 corner = (int3)(region.corner[0], region.corner[1], region.corner[2]);
  uint places = 0;
  for (int column = item; column < BLOCK_X * BLOCK_Z; column += THREADS) {
    const int3 top = block * (int3)(BLOCK_X, BLOCK_Y, BLOCK_Z) + (int3)(column % BLOCK_X, 0, column / BLOCK_X);
    const bool isThere = frame.size[0] > 0 && top.x < region.size[0] && top.z < region.size[2];
    const int end = isThere ? min(top.y + BLOCK_Y, region.size[1]) : -1;
    __global const IN* ownLabels = input + region.of[0].first + top.z * region.of[0].slice + top.x;
    __global const VALUE* ownValues = second + region.of[1].first + top.z * region.of[1].slice + top.x;
    Run run = {-1};
    IN label = 0;
    // One step past the end closes the last run.
    for (int first = top.y; first <= end; first += AHEAD) {
      IN ahead[AHEAD];
      VALUE values[AHEAD];
#pragma unroll
      for (int next = 0; next < AHEAD; ++next) {
        ahead[next] = ownLabels[min(first + next, end - 1) * region.of[0].row];
        values[next] = HAS_VALUES ? ownValues[min(first + next, end - 1) * region.of[1].row] : 0;
      }
#pragma unroll
      for (int next = 0; next < AHEAD; ++next) {
        const int y = first + next;
        if (y == top.y || y == end || ahead[next] != label) {
          if (run.place >= 0) {
            places += (uint)run.place * (corner.y + y - run.first.y);
            Close(run, corner.y + y, scalings, owners, records, counts);
          }
          label = ahead[next];
          const Run fresh = {y < end ? PlaceOf(labels, count, label) : -1, corner + (int3)(top.x, y, top.z), 0, INFINITY, -INFINITY};
          run = fresh;
#if IS_SCALED
          run.shift = scalings[max(run.place, 0)].shift;
          run.scale = scalings[max(run.place, 0)].scale;
#endif
        }
        const REAL value = values[next];
        run.known += HAS_VALUES && !isnan(value) ? 1 : 0;
        run.least = fmin(run.least, value);
        run.greatest = fmax(run.greatest, value);
#if IS_SCALED
        const double any = (value - run.shift) * run.scale, distance = isfinite(any) ? any : 0;
        run.sum += distance;
        run.squares = fma(distance, distance, run.squares);
#endif
      }
    }
  }
  atomic_add(records + RECORDS * WORDS, places);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int word = item; word < RECORDS * WORDS; word += THREADS) {
    const int owner = owners[word / WORDS], field = word % WORDS;
    __global uint* target = counts + (long)owner * WORDS + field;
    if (owner >= 0 && field >= 2 * SUMS) {
      atomic_max(target, records[word]);
    } else if (owner >= 0) {
      AddToCount(target, records[word]); // A high half never carries.
    }
  }
  if (item == 0 && frame.size[0] > 0) {
    output[OutputIndex(frame, block.x, block.y, block.z)] = records[RECORDS * WORDS];
  }
}
