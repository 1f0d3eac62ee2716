// The Envelope engine, by Meijster's method, with a line or a segment of one for each work-item. Each parabola on the
// stack is the lowest at some pixel, so the stack never reaches past the place in hand, and can lie in the output's own
// segment. Neighbouring stacks differ in height, which scatters their loads and stores; so a parabola is kept as a
// single bit. The host defines KEY as the unsigned integer type of WORK's size, and AHEAD and LOOK as the pixels
// to load at a time, for the stack and for a search.

#include "common.cl"

typedef struct {
  WORK weight, none;
  int segment, axis, isLast, takesRoot, negates, givesInfinity;
} Line;

#define INLINE __attribute__((always_inline))
#define EACH_AHEAD _Pragma("unroll") for (int i = 0; i < AHEAD; ++i)

typedef struct {
  WORK height;
  int place;
} Parabola;

// The first pixel where the later parabola is the lower. The place is added last, so that it costs no digits.
WORK Crossing(Parabola earlier, Parabola later, WORK weight) {
  const WORK gap = later.place - earlier.place;
  return floor((later.height - earlier.height) / (2 * weight * gap) + gap / 2) + (earlier.place + 1);
}

// The top two are at hand. Those below are bits in cells, each of which has the number of a block of 16 places in its
// upper half, and a bit for each place in its lower.
typedef struct {
  __global const IN* input;
  __global KEY* cells;
  ulong inStride, outStride;
  WORK weight;
  WORK begin; // Of the segment.
  int size;
  uint storedCells;
  uint cell;        // The top one.
  WORK thirdHeight; // Loaded a pop early, and so still with the input's sign.
  Parabola second, top;
  WORK start; // The top one is the lowest from here on.
} Stack;

int LastPlace(uint cell) {
  return (cell >> 16) * 16 + 31 - clz(cell & 0xffff);
}

INLINE void Push(Stack* stack, Parabola parabola, WORK start) {
  if (stack->size++ >= 2) {
    const uint block = stack->second.place / 16;
    if (stack->cell >> 16 != block) {
      if ((stack->cell & 0xffff) != 0) {
        stack->cells[stack->storedCells++ * stack->outStride] = stack->cell;
      }
      stack->cell = block << 16;
    }
    stack->cell |= 1U << (stack->second.place & 15);
  }
  stack->thirdHeight = stack->second.height;
  stack->second = stack->top;
  stack->top = parabola;
  stack->start = start;
}

INLINE void Pop(Stack* stack) {
  stack->top = stack->second;
  stack->start = stack->begin;
  if (--stack->size >= 2) {
    stack->second = (Parabola){fabs(stack->thirdHeight), LastPlace(stack->cell)};
    stack->cell ^= 1U << (stack->second.place & 15);
    if (stack->size > 2) {
      if ((stack->cell & 0xffff) == 0) {
        stack->cell = stack->cells[--stack->storedCells * stack->outStride];
      }
      stack->thirdHeight = stack->input[(uint)LastPlace(stack->cell) * stack->inStride];
    }
    stack->start = Crossing(stack->second, stack->top, stack->weight);
  }
}

INLINE void Offer(Stack* stack, Parabola next, WORK end) {
  WORK start;
  while (start = Crossing(stack->top, next, stack->weight), stack->size > 0 && start <= stack->start) {
    Pop(stack);
  }
  start = stack->size > 0 ? start : stack->begin;
  if (start < end) {
    Push(stack, next, start);
  }
}

// The place of the parabola that is the lowest at a pixel, looking only one way from there, or else the pixel itself.
// None beyond it can be the lowest at any pixel on the other side.
int Furthest(__global const IN* input, ulong stride, Line line, int from, int end) {
  const int step = end < from ? -1 : 1;
  const int room = (end - from) * step;
  int furthest = 0;
  WORK least = line.none;
  for (int first = 0; first <= room && line.weight * first * first < least; first += LOOK) {
#pragma unroll
    for (int i = 0; i < LOOK; ++i) {
      const int gap = min(first + i, room);
      const WORK squared = fabs(input[(uint)(from + step * gap) * stride]) + line.weight * gap * gap;
      furthest = squared < least ? gap : furthest;
      least = squared < least ? squared : least;
    }
  }
  return from + step * furthest;
}

KERNEL void envelope(Frame frame, __global const IN* restrict input, __global KEY* restrict output, Line line) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const bool isAlongY = line.axis == 1;
  const int length = isAlongY ? frame.size[1] : frame.size[2];
  const int rows = max(isAlongY ? frame.size[2] : frame.size[1], 1);
  const long item = get_global_id(0);
  const int x = item % max(frame.size[0], 1);
  const uint row = item / max(frame.size[0], 1);
  const int across = row % rows;
  const int begin = row / rows * line.segment;
  if (begin >= length) {
    return;
  }
  const int end = min(begin + line.segment, length);
  const ulong inStride = isAlongY ? frame.inRow : frame.inSlice;
  const ulong outStride = isAlongY ? frame.outRow : frame.outSlice;
  const int y = isAlongY ? 0 : across;
  const int z = isAlongY ? across : 0;
  input += InputIndex(frame, (int3)(x, y, z));
  output += OutputIndex(frame, x, y, z);

  const int from = begin > 0 ? Furthest(input, inStride, line, begin, 0) : 0;
  const int to = end < length ? Furthest(input, inStride, line, end - 1, length - 1) + 1 : length;
  Stack stack = {input, output + (uint)begin * outStride, inStride, outStride, line.weight, begin};
  WORK pixels[AHEAD];
  for (int first = from; first < to; first += AHEAD) {
    EACH_AHEAD { pixels[i] = first + i < to ? input[(uint)(first + i) * inStride] : line.none; }
    EACH_AHEAD {
      if (fabs(pixels[i]) != line.none) {
        Offer(&stack, (Parabola){fabs(pixels[i]), first + i}, end);
      }
    }
  }

  const WORK noBorder = line.givesInfinity ? INFINITY : line.none;
  for (int first = end - 1; first >= begin; first -= AHEAD) {
    EACH_AHEAD { pixels[i] = input[(uint)max(first - i, 0) * inStride]; }
    EACH_AHEAD {
      const WORK gap = first - i - stack.top.place;
      const WORK squared = stack.size > 0 ? stack.top.height + line.weight * gap * gap : noBorder;
      if (first - i <= stack.start && stack.size > 1) {
        Pop(&stack);
      }
      const WORK magnitude = line.takesRoot ? sqrt(squared) : squared;
      const WORK result = line.isLast && magnitude == line.none ? magnitude : copysign(magnitude, line.negates ? -pixels[i] : pixels[i]);
      if (first - i >= begin) {
        output[(uint)(first - i) * outStride] = PASTE(as_, KEY)(result);
      }
    }
  }
}
