// The MaskMorphology engine. The scratch holds the field twice, and each pass goes from one to the other. The host
// defines IS_ONE_LABEL.

#include "common.cl"

#define PACK 0
#define UNPACK -1
#define EIGHT PASTE(IN, 8)

typedef struct {
  int starts[4];         // Of each pass in the table.
  int corner[3], size[3]; // Of the field, within the input.
  int pitch, passes;
  int inversions; // A bit for each stage that inverts its result.
  int marginIsObject;
  IN foreground, background;
} Field;

// The place of an item among rows of `across` items, which begin again after `down` rows.
int3 PlaceOf(uint item, uint across, uint down) {
  const uint row = item / across;
  return (int3)(item % across, row % down, row / down);
}

bool IsObject(Field field, IN pixel) {
  return IS_ONE_LABEL ? pixel == field.foreground : pixel != 0;
}

// Loads the 8 pixels from `index` on, or those of them from `first` to before `end`.
void LoadEight(__global const IN* input, long index, int first, int end, IN pixels[8]) {
  if (first <= 0 && end >= 8 && (size_t)(input + index) % sizeof(EIGHT) == 0) {
    vstore8(*(__global const EIGHT*)(input + index), 0, pixels);
    return;
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    pixels[i] = i >= first && i < end ? input[index + i] : 0;
  }
}

// The lowest `count` of 8 bits.
uint Lowest(int count) {
  return (1u << clamp(count, 0, 8)) - 1;
}

// A work-item packs 8 pixels.
void Pack(Frame frame, __global const IN* input, Field field, __global uchar* bytes) {
  const int3 place = PlaceOf(get_global_id(0), 8 * field.pitch, field.size[1]);
  if (place.z >= field.size[2]) {
    return;
  }
  const int x = field.corner[0] + 8 * place.x, y = field.corner[1] + place.y, z = field.corner[2] + place.z;
  const int left = field.size[0] - 8 * place.x;
  const int end = y >= 0 && y < frame.inSize[1] && z >= 0 && z < frame.inSize[2] ? min(frame.inSize[0] - x, left) : 0;
  IN pixels[8];
  LoadEight(input, z * frame.inSlice + y * frame.inRow + x, -x, end, pixels);
  uint bits = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    bits |= IsObject(field, pixels[i]) ? 1 << i : 0;
  }
  const uint inside = Lowest(end) & ~Lowest(-x);
  bits = field.marginIsObject ? bits | ~inside : bits & inside;
  bytes[get_global_id(0)] = ((field.inversions & 1) != 0 ? ~bits : bits) & Lowest(left);
}

// A word of the field, and those on either side, whose bits may reach it.
typedef struct {
  ulong before, own, after;
} Words;

// Adds the rows at these offsets from the word `from`, which is at `place`.
Words AddRows(Field field, int3 place, __global const int2* offsets, int count, __global const ulong* from, bool hasSides,
              Words words) {
  const int back = place.x > 0 ? -1 : field.pitch - 1; // The row's last word is empty.
#pragma unroll 4
  for (int row = 0; row < count; ++row) {
    const int2 offset = offsets[row];
    const bool isInside = (uint)(place.y + offset.x) < (uint)field.size[1] & (uint)(place.z + offset.y) < (uint)field.size[2];
    __global const ulong* word = from + (offset.y * field.size[1] + offset.x) * field.pitch;
    words.own |= isInside ? word[0] : 0;
    words.before |= isInside && hasSides ? word[back] : 0;
    words.after |= isInside && hasSides ? word[1] : 0;
  }
  return words;
}

// A work-item computes a word. The last of a row also writes the empty one after it.
void Dilate(Field field, __global const int2* table, bool inverts, __global const ulong* from, __global ulong* to) {
  const int3 place = PlaceOf(get_global_id(0), field.pitch - 1, field.size[1]);
  if (place.z >= field.size[2]) {
    return;
  }
  const int index = (place.z * field.size[1] + place.y) * field.pitch + place.x;
  Words words = {0, 0, 0};
  for (int levels = table++->x; levels > 0; --levels) {
    words.own |= words.own << 1 | words.own >> 1 | words.before >> 63 | words.after << 63;
    words.before |= words.before << 1;
    words.after |= words.after >> 1;
    const int rows = table++->x;
    words = levels > 1 ? AddRows(field, place, table, rows, from + index, true, words)
                       : AddRows(field, place, table, rows, from + index, false, words);
    table += rows;
  }
  const int left = field.size[0] - 64 * place.x;
  to[index] = (inverts ? ~words.own : words.own) & ~0ul >> max(64 - left, 0);
  if (left <= 64) {
    to[index + 1] = 0;
  }
}

// A work-item writes the part of a row that lies within 8 aligned pixels of the output.
void Unpack(Frame frame, __global const IN* input, Field field, __global const uchar* bytes, __global OUT* output) {
  const int3 place = PlaceOf(get_global_id(0), (frame.size[0] + 14) / 8, frame.size[1]);
  output += OutputIndex(frame, 0, place.y, place.z);
  const int x = 8 * place.x - (int)((size_t)output / sizeof(OUT) % 8);
  const int end = frame.size[0] - x;
  if (place.z >= frame.size[2] || end <= 0) {
    return;
  }
  const int3 source = (int3)(frame.origin[0] + x, frame.origin[1] + place.y, frame.origin[2] + place.z);
  IN pixels[8];
  LoadEight(input, source.z * frame.inSlice + source.y * frame.inRow + source.x, -x, end, pixels);

  const int before = max(-x, 0);
  const int bit = source.x + before - field.corner[0];
  bytes += ((source.z - field.corner[2]) * field.size[1] + source.y - field.corner[1]) * 8L * field.pitch + bit / 8;
  const uint bits = (bytes[0] | bytes[1] << 8) >> bit % 8 << before;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const bool isSet = (bits >> i & 1) != 0;
    pixels[i] = isSet == IsObject(field, pixels[i]) ? pixels[i] : isSet ? field.foreground : field.background;
  }
  if (x >= 0 && end >= 8) {
    *(__global EIGHT*)(output + x) = vload8(0, pixels);
    return;
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    if (i >= -x && i < end) {
      output[x + i] = pixels[i];
    }
  }
}

KERNEL void mask_morphology(Frame frame, __global const IN* restrict input, __global OUT* restrict output,
                            __global ulong* scratch, Field field, __global const int2* restrict table, int stage) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  TO_MEMBER(scratch, 3);
  if (frame.size[0] == 0) {
    return;
  }
  const long words = (long)field.pitch * field.size[1] * field.size[2];
  if (stage == PACK) {
    Pack(frame, input, field, (__global uchar*)scratch);
  } else if (stage == UNPACK) {
    Unpack(frame, input, field, (__global const uchar*)(scratch + field.passes % 2 * words), output);
  } else {
    const int start = stage == 1 ? field.starts[0] : stage == 2 ? field.starts[1] : stage == 3 ? field.starts[2] : field.starts[3];
    Dilate(field, table + start, (field.inversions >> stage & 1) != 0, scratch + (stage - 1) % 2 * words, scratch + stage % 2 * words);
  }
}
