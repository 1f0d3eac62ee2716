// The BorderDistance engine. A work-group takes a row, and keeps its border pixels as bits. The host defines WORDS as
// enough for a row.

#include "common.cl"

typedef struct {
  WORK spacing, none;
  IN background;
} Measure;

// Whether any of the nine rows around this one has background here.
bool TouchesBackground(Frame frame, __global const IN* input, int3 at, IN background) {
  bool touches = false;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const int y = clamp(at.y + i % 3 - 1, 0, frame.inSize[1] - 1);
    const int z = clamp(at.z + i / 3 - 1, 0, frame.inSize[2] - 1);
    touches |= input[z * frame.inSlice + y * frame.inRow + at.x] == background;
  }
  return touches;
}

KERNEL void border_distance(Frame frame, __global const IN* restrict input, __global OUT* restrict output, Measure measure) {
  // There is no early return; see pointwise.cl.
  __local uint border[WORDS];
  const int item = get_local_id(0);
  const int width = frame.size[0];
  const int words = (width + 31) / 32;
  const int3 first = GroupCorner(frame, max(width, 1), 1, 1);
  const int y = frame.origin[1] + first.y;
  const int z = frame.origin[2] + first.z;
  __global const IN* row = input + (z * frame.inSlice + y * frame.inRow);
  for (int word = item; word < words; word += THREADS) {
    border[word] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int x = item; x < width; x += THREADS) {
    bool isBorder = false;
    for (int near = max(x - 1, 0); near <= min(x + 1, width - 1) && row[x] != measure.background && !isBorder; ++near) {
      isBorder = TouchesBackground(frame, input, (int3)(near, y, z), measure.background);
    }
    if (isBorder) {
      atomic_or(&border[x / 32], 1U << x % 32);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int x = item; x < width; x += THREADS) {
    int word = x / 32;
    uint bits = border[word] & ~0U >> (31 - x % 32);
    while (bits == 0 && word > 0) {
      bits = border[--word];
    }
    int gap = bits != 0 ? x - (word * 32 + 31 - clz(bits)) : INT_MAX;
    word = x / 32;
    bits = border[word] & ~0U << x % 32;
    while (bits == 0 && word + 1 < words) {
      bits = border[++word];
    }
    gap = min(gap, bits != 0 ? word * 32 + 31 - (int)clz(bits & -bits) - x : INT_MAX);
    const WORK length = gap * measure.spacing;
    const WORK squared = gap < INT_MAX ? length * length : measure.none;
    output[OutputIndex(frame, x, first.y, first.z)] = row[x] == measure.background ? squared : -squared;
  }
}
