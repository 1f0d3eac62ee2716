// A line for each work-item, which it moves BLOCK pixels at a time. The last pixel repeats to the end of the last block.
// The host defines BLOCK and ALONG_X.

typedef struct {
  long inFirst, outFirst, inStride, outStride;
  int length;
  int blocks;
  int isSpare; // Beyond the last line. It must still take part wherever there is a barrier.
} Line;

#if ALONG_X

// Neighbouring work-items' lines lie far apart, so a group moves its blocks through local memory together.
typedef struct {
  long inFirst[THREADS], outFirst[THREADS]; // outFirst is negative for a spare one.
  WORK values[THREADS][BLOCK + 1];
} Exchange;

void LoadBlock(__global const IN* input, Line line, int start, __local Exchange* exchange, WORK* values) {
  const int item = get_local_id(0);
  IN pixels[BLOCK];
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    const int owner = i * (THREADS / BLOCK) + item / BLOCK;
    pixels[i] = input[exchange->inFirst[owner] + min(start + item % BLOCK, line.length - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    exchange->values[i * (THREADS / BLOCK) + item / BLOCK][item % BLOCK] = pixels[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    values[i] = exchange->values[item][i];
  }
}

void StoreBlock(const WORK* values, Line line, int start, __local Exchange* exchange, __global OUT* output) {
  const int item = get_local_id(0);
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    exchange->values[item][i] = values[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int x = start + item % BLOCK;
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    const int owner = i * (THREADS / BLOCK) + item / BLOCK;
    if (x < line.length && exchange->outFirst[owner] >= 0) {
      output[exchange->outFirst[owner] + x] = ToOutput(exchange->values[owner][item % BLOCK]);
    }
  }
}

#else

typedef int Exchange;

void LoadBlock(__global const IN* input, Line line, int start, __local Exchange* exchange, WORK* values) {
  __global const IN* pixel = input + line.inFirst + min(start, line.length - 1) * line.inStride;
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) {
    values[i] = *pixel;
    pixel += start + i + 1 < line.length ? line.inStride : 0;
  }
}

void StoreBlock(const WORK* values, Line line, int start, __local Exchange* exchange, __global OUT* output) {
  __global OUT* pixel = output + line.outFirst + start * line.outStride;
#pragma unroll
  for (int i = 0; i < BLOCK; ++i, pixel += line.outStride) {
    if (start + i < line.length && !line.isSpare) {
      *pixel = ToOutput(values[i]);
    }
  }
}

#endif

Line FindLine(Frame frame, int axis, __local Exchange* exchange) {
  const int across = ALONG_X ? frame.size[1] : frame.size[0];
  const long lines = (long)across * (axis == 2 ? frame.size[1] : frame.size[2]);
  const long wanted = (long)get_global_id(0);
  const long number = min(wanted, lines - 1);
  const int a = number % across;
  const int b = number / across;
  const int3 first = ALONG_X ? (int3)(0, a, b) : axis == 1 ? (int3)(a, 0, b) : (int3)(a, b, 0);
  Line line;
  line.inFirst = InputIndex(frame, first);
  line.outFirst = OutputIndex(frame, first.x, first.y, first.z);
  line.inStride = ALONG_X ? 1 : axis == 1 ? frame.inRow : frame.inSlice;
  line.outStride = ALONG_X ? 1 : axis == 1 ? frame.outRow : frame.outSlice;
  line.length = ALONG_X ? frame.size[0] : axis == 1 ? frame.size[1] : frame.size[2];
  line.blocks = (line.length + BLOCK - 1) / BLOCK;
  line.isSpare = wanted >= lines;
#if ALONG_X
  exchange->inFirst[get_local_id(0)] = line.inFirst;
  exchange->outFirst[get_local_id(0)] = line.isSpare ? -1 : line.outFirst;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return line;
}
