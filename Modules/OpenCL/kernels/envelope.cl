// The Envelope engine, by Meijster's method, with a line for each work-item. Each parabola on the stack is the lowest
// at some pixel, so the stack is never taller than the place in hand, and can lie in the output's own line.
// The host defines KEY as the unsigned integer type of WORK's size.

#include "common.cl"

typedef struct {
  WORK weight, none;
  int axis, isLast, takesRoot, negates;
} Line;

// It is the lowest from `start` on, until the next one's.
typedef struct {
  WORK height;
  int place, start;
} Parabola;

WORK HeightAt(Parabola parabola, int place, WORK weight) {
  const WORK gap = place - parabola.place;
  return parabola.height + weight * gap * gap;
}

Parabola Unpack(KEY cell, __global const IN* input, long stride) {
  return (Parabola){fabs(input[(cell & 0xffff) * stride]), cell & 0xffff, cell >> 16};
}

KERNEL void envelope(Frame frame, __global const IN* restrict input, __global KEY* restrict output, Line line) {
  const long item = get_global_id(0);
  const int x = item % max(frame.size[0], 1);
  const long across = item / max(frame.size[0], 1);
  const bool isAlongY = line.axis == 1;
  if (across >= (isAlongY ? frame.size[2] : frame.size[1])) {
    return;
  }
  const int length = isAlongY ? frame.size[1] : frame.size[2];
  const long inStride = isAlongY ? frame.inRow : frame.inSlice;
  const long outStride = isAlongY ? frame.outRow : frame.outSlice;
  const int y = isAlongY ? 0 : across;
  const int z = isAlongY ? across : 0;
  input += (frame.origin[2] + z) * frame.inSlice + (frame.origin[1] + y) * frame.inRow + frame.origin[0] + x;
  output += OutputIndex(frame, x, y, z);

  int top = -1;
  Parabola last = {line.none, 0, 0};
  WORK ahead = input[0];
  for (int place = 0; place < length; ++place) {
    Parabola next = {fabs(ahead), place, 0};
    ahead = input[min(place + 1, length - 1) * inStride];
    if (next.height == line.none) {
      continue;
    }
    while (top >= 0 && HeightAt(next, last.start, line.weight) < HeightAt(last, last.start, line.weight)) {
      last = --top >= 0 ? Unpack(output[top * outStride], input, inStride) : last;
    }
    if (top >= 0) {
      const WORK crossing = (next.height - last.height) / (2 * line.weight * (place - last.place)) + (WORK)(place + last.place) / 2;
      next.start = (int)clamp(crossing, (WORK)last.start, (WORK)(length - 1)) + 1;
    }
    if (next.start < length) {
      last = next;
      output[++top * outStride] = (KEY)next.start << 16 | place;
    }
  }

  for (int place = length - 1; place >= 0; --place) {
    const WORK sign = input[place * inStride];
    const WORK squared = top >= 0 ? HeightAt(last, place, line.weight) : line.none;
    if (place == last.start && top > 0) {
      last = Unpack(output[--top * outStride], input, inStride);
    }
    const WORK magnitude = line.takesRoot ? sqrt(squared) : squared;
    const WORK result = line.isLast && magnitude == line.none ? magnitude : copysign(magnitude, line.negates ? -sign : sign);
    output[place * outStride] = PASTE(as_, KEY)(result);
  }
}
