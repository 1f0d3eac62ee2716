// A work-group that holds a few lines, as a segment of BLOCK pixels for each work-item. A line's last pixel repeats to the
// end of its last segment. The host defines BLOCK and ALONG_X.

#define EACH_PIXEL _Pragma("unroll") for (int i = 0; i < BLOCK; ++i)

typedef struct {
  int axis;
  int lines, segments; // Of a work-group, and of each of its lines in one round.
  int rounds;
} Cut;

// Neighbouring work-items have the segments that are neighbours in memory.
int ItemOf(Cut cut, int line, int segment) {
  return ALONG_X ? line * cut.segments + segment : segment * cut.lines + line;
}

typedef struct {
  long number, inFirst, outFirst;
  long inStride, outStride; // In bytes, which saves a shift for each pixel.
  int length;
  int segment; // The work-item's.
  int isSpare; // It has no segment. It must still take part wherever there is a barrier.
} Line;

Line FindLine(Frame frame, Cut cut) {
  const uint item = get_local_id(0);
  const int own = ALONG_X ? item / cut.segments : item % cut.lines;
  const int across = ALONG_X ? frame.size[1] : frame.size[0];
  const long lines = (long)across * (cut.axis == 2 ? frame.size[1] : frame.size[2]);
  const long wanted = (long)get_group_id(0) * cut.lines + own;
  const ulong number = min(wanted, lines - 1);
  const int b = number / across;
  const int a = number - (ulong)b * across;
  const int3 first = ALONG_X ? (int3)(0, a, b) : cut.axis == 1 ? (int3)(a, 0, b) : (int3)(a, b, 0);
  Line line;
  line.number = number;
  line.inFirst = InputIndex(frame, first);
  line.outFirst = OutputIndex(frame, first.x, first.y, first.z);
  line.inStride = (cut.axis == 1 ? frame.inRow : frame.inSlice) * sizeof(IN);
  line.outStride = (cut.axis == 1 ? frame.outRow : frame.outSlice) * sizeof(OUT);
  line.length = ALONG_X ? frame.size[0] : cut.axis == 1 ? frame.size[1] : frame.size[2];
  line.segment = ALONG_X ? item % cut.segments : item / cut.lines;
  line.isSpare = wanted >= lines || item >= cut.lines * cut.segments;
  return line;
}

// Each function below takes the segment that is `skipped` after the work-item's own. StoreSegment ends with a barrier.

#if ALONG_X

// A segment takes an odd number of local memory's banks.
#define PADDED(Type) (BLOCK + (sizeof(Type) < 4 ? 4 / sizeof(Type) : 1))

// A work-item's pixels follow each other, so a group moves them through local memory together.
typedef struct {
  long firsts[THREADS];
  int counts[THREADS];
  union {
    IN loaded[THREADS][PADDED(IN)];
    OUT stored[THREADS][PADDED(OUT)];
  } pixels;
} Exchange;

#define OWNER (i * (THREADS / BLOCK) + item / BLOCK)

void LoadSegment(__global const IN* input, Line line, int skipped, __local Exchange* exchange, WORK* values) {
  const int item = get_local_id(0);
  const int start = min((skipped + line.segment) * BLOCK, line.length - 1);
  exchange->firsts[item] = line.inFirst + start;
  exchange->counts[item] = line.length - start;
  barrier(CLK_LOCAL_MEM_FENCE);
  IN pixels[BLOCK];
  EACH_PIXEL { pixels[i] = input[exchange->firsts[OWNER] + min(item % BLOCK, exchange->counts[OWNER] - 1)]; }
  EACH_PIXEL { exchange->pixels.loaded[OWNER][item % BLOCK] = pixels[i]; }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_PIXEL { values[i] = exchange->pixels.loaded[item][i]; }
}

void StoreSegment(const WORK* values, Line line, int skipped, bool isWanted, __local Exchange* exchange, __global OUT* output) {
  const int item = get_local_id(0);
  const int start = (skipped + line.segment) * BLOCK;
  exchange->firsts[item] = line.outFirst + start;
  exchange->counts[item] = isWanted && !line.isSpare ? line.length - start : 0;
  EACH_PIXEL { exchange->pixels.stored[item][i] = ToOutput(values[i]); }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_PIXEL {
    if (item % BLOCK < exchange->counts[OWNER]) {
      output[exchange->firsts[OWNER] + item % BLOCK] = exchange->pixels.stored[OWNER][item % BLOCK];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

#else

typedef int Exchange;

void LoadSegment(__global const IN* input, Line line, int skipped, __local Exchange* exchange, WORK* values) {
  const int start = min((skipped + line.segment) * BLOCK, line.length - 1);
  const int last = line.length - 1 - start;
  __global const char* pixel = (__global const char*)(input + line.inFirst) + start * line.inStride;
  EACH_PIXEL {
    values[i] = *(__global const IN*)pixel;
    pixel += i < last ? line.inStride : 0;
  }
}

void StoreSegment(const WORK* values, Line line, int skipped, bool isWanted, __local Exchange* exchange, __global OUT* output) {
  const int start = (skipped + line.segment) * BLOCK;
  const int count = isWanted && !line.isSpare ? line.length - start : 0;
  __global char* pixel = (__global char*)(output + line.outFirst) + start * line.outStride;
  // Most segments are whole, and are stored sooner without a test for each pixel.
  if (count >= BLOCK) {
    EACH_PIXEL {
      *(__global OUT*)pixel = ToOutput(values[i]);
      pixel += line.outStride;
    }
  } else {
    EACH_PIXEL {
      if (i < count) {
        *(__global OUT*)pixel = ToOutput(values[i]);
      }
      pixel += line.outStride;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
