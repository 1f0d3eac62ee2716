// The MaskMorphology engine. The scratch holds the field twice, and each pass goes from one to the other. The host
// defines IS_ONE_LABEL.

#include "common.cl"
#include "lanes.cl"

#define PACK 0
#define UNPACK -1

// It has a bit for each lane.
#if LANES == 8
typedef uchar Bits;
#else
typedef ushort Bits;
#endif

typedef struct {
  int starts[4];         // Of each pass in the table.
  int corner[3], size[3]; // Of the field, within the input.
  int pitch, passes;
  int inversions; // A bit for each stage that inverts its result.
  int marginIsObject;
  IN foreground, background;
} Field;

bool IsObject(Field field, IN pixel) {
  return IS_ONE_LABEL ? pixel == field.foreground : pixel != 0;
}

// The bits of the first `count` lanes.
uint Lowest(int count) {
  return (1u << clamp(count, 0, LANES)) - 1;
}

void Pack(Frame frame, __global const IN* input, Field field, __global Bits* packed) {
  const int3 place = PlaceOfItem(64 / LANES * field.pitch, field.size[1]);
  if (place.z >= field.size[2]) {
    return;
  }
  const int x = field.corner[0] + LANES * place.x, y = field.corner[1] + place.y, z = field.corner[2] + place.z;
  const int left = field.size[0] - LANES * place.x;
  const int end = y >= 0 && y < frame.inSize[1] && z >= 0 && z < frame.inSize[2] ? min(frame.inSize[0] - x, left) : 0;
  const uint inside = Lowest(end) & ~Lowest(-x);
  uint bits = 0;
  if (inside != 0) {
    input += z * frame.inSlice + y * frame.inRow + x;
    IN pixels[LANES];
    LOAD_LANES(IN, input, -x, end, pixels)
    EACH_LANE { bits |= IsObject(field, pixels[lane]) ? 1 << lane : 0; }
  }
  bits = field.marginIsObject ? bits | ~inside : bits & inside;
  packed[get_global_id(0)] = ((field.inversions & 1) != 0 ? ~bits : bits) & Lowest(left);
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
  const int3 place = PlaceOfItem(field.pitch - 1, field.size[1]);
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

void Unpack(Frame frame, __global const IN* input, Field field, __global const Bits* packed, __global OUT* output) {
  const Lanes lanes = OutputLanes(frame, output);
  if (lanes.end <= 0) {
    return;
  }
  const int3 source = lanes.pixel + (int3)(frame.origin[0], frame.origin[1], frame.origin[2]);
  const int before = max(lanes.first, 0);
  const uint bit = source.x + before - field.corner[0];
  packed += ((source.z - field.corner[2]) * field.size[1] + source.y - field.corner[1]) * (64L / LANES) * field.pitch + bit / LANES;
  const uint low = packed[0], high = packed[1];

  input += InputIndex(frame, lanes.pixel);
  IN pixels[LANES];
  LOAD_LANES(IN, input, lanes.first, lanes.end, pixels)
  const uint bits = (low | high << LANES) >> bit % LANES << before;
  EACH_LANE {
    const bool isSet = (bits >> lane & 1) != 0;
    pixels[lane] = isSet == IsObject(field, pixels[lane]) ? pixels[lane] : isSet ? field.foreground : field.background;
  }
  StoreLanes(pixels, lanes.first, lanes.end, lanes.output);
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
    Pack(frame, input, field, (__global Bits*)scratch);
  } else if (stage == UNPACK) {
    Unpack(frame, input, field, (__global const Bits*)(scratch + field.passes % 2 * words), output);
  } else {
    const int start = stage == 1 ? field.starts[0] : stage == 2 ? field.starts[1] : stage == 3 ? field.starts[2] : field.starts[3];
    Dilate(field, table + start, (field.inversions >> stage & 1) != 0, scratch + (stage - 1) % 2 * words, scratch + stage % 2 * words);
  }
}
