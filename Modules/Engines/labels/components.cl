// The ConnectedParts engine, in stages. A word has a bit for each of 32 pixels of a row, and no run reaches past its word.
// A run is named 32 times its word, plus the runs before it there. The host defines ROWS, IS_PER_LABEL and IS_MARKED.

#include "common.cl"
#include "lanes.cl"

enum { kPack, kSeed, kJoin, kFlatten, kInherit, kPaint, kScan };
#define SCANNED 32

typedef struct {
  int links[3], marksEnds[3];
  int isFull, runsOfWord, seeds;
} Parts;

typedef struct {
  uint across, words;
  __global uint *inside, *starts;
  __global uint* chosen;  // A bit for each of the word's runs that is a root, or that is a marked root.
  __global uint* parents; // Each word's first run comes first, since most words have no other.
  __global uint* sums;    // The marked pixels. Or else the roots before each word, in levels of SCANNED.
} Forest;

// A parent that is out of date does no harm, and NVIDIA's plain loads are cached where atomics are not.
#ifdef __NV_CL_C_VERSION
#define PEEK(pointer) (*(pointer))
#else
#define PEEK(pointer) atomic_or(pointer, 0)
#endif

__global uint* ParentOf(Forest forest, uint run) {
  return forest.parents + (run % 32 * forest.words + run / 32);
}

// The bits from 0 to this one.
uint UpTo(int bit) {
  return 0xffffffffu >> (31 - bit);
}

uint RunAt(uint word, uint starts, int bit) {
  return 32 * word + popcount(starts & UpTo(bit)) - 1;
}

// It halves the path as it goes. A parent is never after its child.
uint RootOf(Forest forest, uint run) {
  for (uint parent = PEEK(ParentOf(forest, run)); parent != run;) {
    const uint next = PEEK(ParentOf(forest, parent));
    if (next != parent) {
      atomic_min(ParentOf(forest, run), next);
    }
    run = parent;
    parent = next;
  }
  return run;
}

void Unite(Forest forest, uint a, uint b) {
  while (a != b) {
    a = RootOf(forest, a);
    b = RootOf(forest, b);
    const uint earlier = min(a, b), later = max(a, b);
    // If another work-item has given it a parent meanwhile, that one must be joined instead.
    const uint before = later != earlier ? atomic_min(ParentOf(forest, later), earlier) : later;
    a = before == later ? earlier : before;
    b = earlier;
  }
}

int3 FirstPixel(Frame frame, Forest forest, uint word) {
  const uint row = word / forest.across;
  return (int3)(32 * (word - row * forest.across), row % frame.size[1], row / frame.size[1]);
}

__global const IN* PixelsOf(Frame frame, __global const IN* input, int3 pixel) {
  return input + InputIndex(frame, pixel);
}

void Pack(Frame frame, __global const IN* input, Parts parts, Forest forest, uint word) {
  const int3 first = FirstPixel(frame, forest, word);
  const int last = min(frame.size[0] - first.x, 32) - 1;
  input = PixelsOf(frame, input, first);
  uint inside = 0, breaks = parts.links[0] ? 0 : ~0u, marks = 0;
  IN before = 0;
#pragma unroll
  for (int start = 0; start < 32; start += LANES) {
    IN values[LANES];
    LOAD_LANES(IN, input + start, 0, last + 1 - start, values)
    EACH_LANE {
      const uint bit = 1u << (start + lane);
      inside |= values[lane] != 0 ? bit : 0;
      breaks |= IS_PER_LABEL && values[lane] != before ? bit : 0;
      marks |= values[lane] > 1 ? bit : 0;
      before = values[lane];
    }
  }
  const uint starts = inside & (~(inside << 1) | breaks);
  forest.inside[word] = inside;
  forest.starts[word] = starts;
  for (uint run = 32 * word; run < 32 * word + popcount(starts); ++run) {
    *ParentOf(forest, run) = run;
  }
#if IS_MARKED
  marks |= parts.marksEnds[0] && first.x == 0 ? 1 : 0;
  marks |= parts.marksEnds[0] && first.x + last + 1 == frame.size[0] ? 1u << last : 0;
  marks |= parts.marksEnds[1] && (first.y == 0 || first.y + 1 == frame.size[1]) ? ~0u : 0;
  marks |= parts.marksEnds[2] && (first.z == 0 || first.z + 1 == frame.size[2]) ? ~0u : 0;
  forest.sums[word] = marks;
  forest.chosen[word] = 0;
#endif
}

// Joins the run at each of these bits of a word with the one that is `shift` pixels before that in the other word's row.
void JoinAt(Forest forest, uint bits, uint word, __global const IN* pixels, uint other, __global const IN* others, int shift) {
  const uint starts = forest.starts[word], otherStarts = forest.starts[other];
  for (; bits != 0; bits &= bits - 1) {
    const int bit = popcount(~bits & (bits - 1));
    if (!IS_PER_LABEL || pixels[bit] == others[bit - shift]) {
      Unite(forest, RunAt(word, starts, bit),
            bit < shift ? RunAt(other - 1, forest.starts[other - 1], 31) : RunAt(other, otherStarts, bit - shift));
    }
  }
}

// Where a run of the word starts just after one of the other's row has ended.
uint CornersOf(Forest forest, uint word, uint other, bool isFirst) {
  const uint inside = forest.inside[other];
  return forest.starts[word] & (inside << 1 | (isFirst ? 0 : forest.inside[other - 1] >> 31)) & (~inside | forest.starts[other]);
}

// Each turn has a step along y and z to a row, and says whose runs start just after the other's end. The first joins a word
// with the one to its left. Those after the third are for edges and corners.
enum { kNeither, kOwn, kOther };
__constant int kTurns[13][3] = {{0, 0, kOwn},     {-1, 0, kNeither}, {0, -1, kNeither}, {-1, -1, kNeither}, {1, -1, kNeither},
                                {-1, 0, kOwn},    {-1, 0, kOther},   {0, -1, kOwn},     {0, -1, kOther},    {-1, -1, kOwn},
                                {-1, -1, kOther}, {1, -1, kOwn},     {1, -1, kOther}};

void Join(Frame frame, __global const IN* input, Parts parts, Forest forest, uint word) {
  const int3 first = FirstPixel(frame, forest, word);
  const uint inside = forest.inside[word];
  const uint row = forest.across, slice = row * frame.size[1];
  const bool hasLeft = first.x > 0 && parts.links[0], hasAbove = first.y > 0 && parts.links[1];
  __global const IN* pixels = PixelsOf(frame, input, first);
  // All turns share one call, which keeps the kernel short.
  for (int turn = 0; turn < (parts.isFull ? 13 : 3); ++turn) {
    const int y = kTurns[turn][0], z = kTurns[turn][1], late = kTurns[turn][2];
    if ((y != 0 && (!parts.links[1] || first.y + y < 0 || first.y + y >= frame.size[1])) ||
        (z != 0 && (!parts.links[2] || first.z == 0)) || (late != kNeither && !parts.links[0])) {
      continue;
    }
    const uint other = word + y * row + z * slice;
    __global const IN* others = pixels + y * frame.inRow + z * frame.inSlice;
    const bool isSwapped = late == kOther;
    uint bits = 0;
    if (late != kNeither) {
      bits = CornersOf(forest, isSwapped ? other : word, isSwapped ? word : other, first.x == 0) & (other == word ? 1 : ~0u);
    } else {
      bits = inside & forest.inside[other] & (forest.starts[word] | forest.starts[other]);
      if (!IS_PER_LABEL && bits != 0) {
        // Two pixels need no joining if the two before them, along x or y, are there and will be joined.
        bits &= hasLeft ? ~((forest.inside[word - 1] & forest.inside[other - 1]) >> 31) : ~0u;
        bits &= y == 0 && hasAbove ? ~(forest.inside[word - row] & forest.inside[other - row]) : ~0u;
      }
    }
    if (bits != 0) {
      JoinAt(forest, bits, isSwapped ? other : word, isSwapped ? others : pixels, isSwapped ? word : other,
             isSwapped ? pixels : others, late != kNeither ? 1 : 0);
    }
  }
}

void Flatten(Forest forest, uint word) {
  uint roots = 0;
  uint starts = forest.starts[word];
  for (uint run = 32 * word; starts != 0; ++run) {
    const uint root = RootOf(forest, run);
    if (root != run) {
      atomic_min(ParentOf(forest, run), root);
    }
    roots |= root == run ? 1u << run % 32 : 0;
    const uint later = starts & (starts - 1);
#if IS_MARKED
    const uint pixels = forest.inside[word] & (starts | -starts) & ~(later | -later);
    const uint bit = 1u << root % 32;
    if ((forest.sums[word] & pixels) != 0 && (PEEK(forest.chosen + root / 32) & bit) == 0) {
      atomic_or(forest.chosen + root / 32, bit);
    }
#endif
    starts = later;
  }
#if !IS_MARKED
  forest.chosen[word] = roots;
  forest.sums[word] = popcount(roots);
#endif
}

// Replaces each of SCANNED sums of a level with the total of those before it, and gives the next level their total.
void Scan(Forest forest, int level, uint item, __global uint* counts) {
  __global uint* sums = forest.sums;
  uint count = forest.words;
  for (; level > 0; --level) {
    sums += count;
    count = (count + SCANNED - 1) / SCANNED;
  }
  const uint first = item * SCANNED;
  if (first < count) {
    uint own[SCANNED], total = 0;
#pragma unroll
    for (int i = 0; i < SCANNED; ++i) {
      own[i] = sums[min(first + i, count - 1)];
    }
#pragma unroll
    for (int i = 0; i < SCANNED; ++i) {
      if (first + i < count) {
        sums[first + i] = total;
        total += own[i];
      }
    }
    *(count > SCANNED ? sums + count + item : counts) = total;
  }
}

uint ValueOf(Forest forest, uint root) {
  const uint chosen = forest.chosen[root / 32];
  if (IS_MARKED) {
    return chosen >> root % 32 & 1;
  }
  uint number = popcount(chosen & UpTo(root % 32));
  __global const uint* sums = forest.sums;
  for (uint count = forest.words, place = root / 32; count > 1; count = (count + SCANNED - 1) / SCANNED, place /= SCANNED) {
    number += sums[place];
    sums += count;
  }
  return number;
}

void Paint(Frame frame, __global OUT* output, Forest forest, uint item) {
  const int bit = item % 32;
  const uint firstWord = item / 32 * ROWS;
  uint values[ROWS];
#pragma unroll
  for (int next = 0; next < ROWS; ++next) {
    const uint word = min(firstWord + next, forest.words - 1);
    const uint isInside = forest.inside[word] >> bit & 1;
    const uint run = RunAt(word, forest.starts[word], bit);
    values[next] = isInside ? *ParentOf(forest, run) : 0;
  }
  int3 pixel = FirstPixel(frame, forest, firstWord);
#pragma unroll
  for (int next = 0; next < ROWS; ++next) {
    if (firstWord + next < forest.words && pixel.x + bit < frame.size[0]) {
      output[OutputIndex(frame, pixel.x + bit, pixel.y, pixel.z)] = (OUT)values[next];
    }
    pixel.x += 32;
    pixel = pixel.x < frame.size[0] ? pixel : pixel.y + 1 < frame.size[1] ? (int3)(0, pixel.y + 1, pixel.z) : (int3)(0, 0, pixel.z + 1);
  }
}

KERNEL void components(Frame frame, __global const IN* input, __global OUT* output, __global uint* scratch, Parts parts,
                       __global const uint* seeds,
#if !IS_MARKED
                       __global uint* counts,
#endif
                       int stage) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  TO_MEMBER(scratch, 3);
  Forest forest;
  forest.across = (frame.size[0] + 31) / 32;
  forest.words = forest.across * frame.size[1] * frame.size[2];
  forest.inside = scratch;
  forest.starts = forest.inside + forest.words;
  forest.chosen = forest.starts + forest.words;
  forest.parents = forest.chosen + forest.words;
  forest.sums = forest.parents + (ulong)parts.runsOfWord * forest.words;

  const uint item = get_global_id(0);
  if (stage >= kScan) {
#if !IS_MARKED
    TO_MEMBER(counts, 6);
    Scan(forest, stage - kScan, item, counts);
#endif
  } else if (stage == kPaint) {
    Paint(frame, output, forest, item);
  } else if (stage == kSeed) {
    if (item < parts.seeds) {
      atomic_or(forest.sums + seeds[item] / 32, 1u << seeds[item] % 32);
    }
  } else if (item < forest.words) {
    if (stage == kPack) {
      Pack(frame, input, parts, forest, item);
    } else if (stage == kJoin) {
      Join(frame, input, parts, forest, item);
    } else if (stage == kFlatten) {
      Flatten(forest, item);
    } else {
      for (uint run = 32 * item; run < 32 * item + popcount(forest.starts[item]); ++run) {
        *ParentOf(forest, run) = ValueOf(forest, *ParentOf(forest, run));
      }
    }
  }
}
