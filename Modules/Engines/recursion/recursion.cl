// The Recursion engine. The output may be the input. The host defines BLOCK, ALONG_X, HAS_ROUNDS and CONFINES_NAN.
//
// A work-item holds a segment of BLOCK pixels, and filters it as if nothing came from either side. The states that leave the
// segments are then chained along the line. The recursion is linear, so each segment can add the effect of those that enter it.
// That is one read and one write for each pixel.
//
// A line that has more segments than a work-group can give it takes several rounds. A first sweep only notes the forward state
// before each round, and a second goes back through them.
//
// With CONFINES_NAN, a gap goes along with each state: how far back it last met a pixel that is not finite.

#include "common.cl"
#include "segments.cl"

#define WORK4 PASTE(WORK, 4)
#define CHAIN_BITS 4
#define NO_GAP (1 << 30)

// Complex numbers come in pairs: (real, imaginary) of one section, then of the other.
typedef struct {
  WORK poles[4];
  WORK across[4];         // What is left of a state from one end of a segment to the other,
  WORK decay[4];          // and at the start of the next.
  WORK weights[BLOCK][4]; // Those of a state in the output at each distance from it.
  WORK inputScale, flatResponse, sign, gain;
  int nanReach;
} Recursion;

// Where a sweep leaves some pixels: the state at the last one, that pixel, and its gap.
typedef struct {
  WORK4 state;
  WORK pixel;
  int gap;
} Exit;

// What the work-items show each other, for the forward sweep and the backward one.
typedef struct {
  WORK4 states[2][THREADS];
  WORK pixels[2][THREADS];
  int gaps[2][THREADS];
} Shown;

#define EACH_WAY _Pragma("unroll") for (int way = 0; way < 2; ++way)
#define FOUR(values) (WORK4)(values[0], values[1], values[2], values[3])

WORK Change(WORK pixel, WORK previous) {
  return !CONFINES_NAN || isfinite(pixel - previous) ? pixel - previous : 0;
}

WORK4 Advance(WORK4 poles, WORK4 state, WORK change) {
  return (WORK4)(fma(poles.x, state.x, fma(-poles.y, state.y, change)), fma(poles.y, state.x, poles.x * state.y),
                 fma(poles.z, state.z, fma(-poles.w, state.w, change)), fma(poles.w, state.z, poles.z * state.w));
}

// factor * state + added.
WORK4 Turn(WORK4 factor, WORK4 state, WORK4 added) {
  return fma(factor.xxzz, state, fma(factor.yyww, (WORK4)(-state.y, state.x, -state.w, state.z), added));
}

WORK Response(WORK4 weights, WORK4 state) {
  return fma(weights.x, state.x, fma(-weights.y, state.y, fma(weights.z, state.z, -weights.w * state.w)));
}

void Show(__local Shown* shown, int way, WORK4 state, int gap) {
  shown->states[way][get_local_id(0)] = state;
  if (CONFINES_NAN) {
    shown->gaps[way][get_local_id(0)] = gap;
  }
}

// Each work-item begins with what the segment next to it sends in, and ends with what all those on that side do. `others`
// counts them. A pass takes in 2^CHAIN_BITS times as many as the one before.
void Chain(WORK4 decay, Cut cut, const int others[2], __local Shown* shown, WORK4 states[2], int gaps[2]) {
  for (int bits = 0; 1 << bits < cut.segments; bits += CHAIN_BITS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_WAY { Show(shown, way, states[way], gaps[way]); }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_WAY {
      const int step = ItemOf(cut, 0, 1 << bits) * (way == 0 ? -1 : 1);
      WORK4 sum = 0;
      int gap = NO_GAP;
      for (int far = min(others[way] >> bits, (1 << CHAIN_BITS) - 1); far > 0; --far) {
        const int other = get_local_id(0) + far * step;
        sum = Turn(decay, sum, shown->states[way][other]);
        gap = CONFINES_NAN ? min(gap + (BLOCK << bits), shown->gaps[way][other]) : NO_GAP;
      }
      states[way] = Turn(decay, sum, states[way]);
      gaps[way] = min(gaps[way], gap + (BLOCK << bits));
    }
    for (int bit = 0; bit < CHAIN_BITS && 1 << (bits + CHAIN_BITS) < cut.segments; ++bit) {
      decay = Advance(decay, decay, 0);
    }
  }
}

// The bits of the first `count` pixels.
uint FirstOf(int count) {
  return (uint)((1ul << clamp(count, 0, 32)) - 1);
}

// A bit for each of a segment's pixels that is within reach of one that is not finite.
uint Spoiled(uint missing, int reach, int gapBefore, int gapAfter) {
  for (int spread = 0; spread < min(reach, BLOCK); ++spread) {
    missing |= missing << 1 | missing >> 1;
  }
  return missing | FirstOf(reach - gapBefore) | ~FirstOf(BLOCK - max(reach - gapAfter, 0));
}

KERNEL void recursion(Frame frame, __global const IN* input, __global OUT* output, Recursion r, Cut cut,
                      __global Exit* restrict noted) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  TO_MEMBER(noted, 5);
  __local Exchange exchange;
  __local Shown shown;
  if (frame.size[0] == 0) {
    return;
  }
  const int item = get_local_id(0);
  cut.rounds = HAS_ROUNDS ? cut.rounds : 1; // With a loop, the compiler holds the weights in registers, and runs out of those.
  const Line line = FindLine(frame, cut);
  const WORK4 poles = FOUR(r.poles), weights = FOUR(r.weights[0]);
  const int others[2] = {line.isSpare ? 0 : line.segment, line.isSpare ? 0 : cut.segments - 1 - line.segment};

  for (int turn = 1 - cut.rounds; turn < cut.rounds; ++turn) {
    const int round = cut.rounds - 1 - (int)abs(turn);
    WORK values[BLOCK], changes[BLOCK], results[BLOCK], total = 0;
    LoadSegment(input, line, round * cut.segments, &exchange, values);
    Exit own[2] = {{(WORK4)(0), 0, NO_GAP}, {(WORK4)(0), 0, NO_GAP}};
    EACH_PIXEL {
      values[i] *= r.inputScale;
      total += values[i];
    }
    uint missing = 0;
    if (CONFINES_NAN && !isfinite(total)) {
      EACH_PIXEL { missing |= isfinite(values[i]) ? 0 : 1u << i; }
      own[0].gap = clz(missing) + BLOCK - 32;
      own[1].gap = popcount(~missing & (missing - 1));
    }
    own[0].pixel = values[BLOCK - 1];
    own[1].pixel = values[0];
    EACH_PIXEL {
      changes[i] = Change(values[i], values[max(i - 1, 0)]);
      own[0].state = i == 0 ? own[0].state : Advance(poles, own[0].state, changes[i]);
      results[i] = fma(r.flatResponse, values[i], Response(weights, own[0].state));
    }
#pragma unroll
    for (int i = BLOCK - 2; i >= 0; --i) {
      own[1].state = Advance(poles, own[1].state, -changes[i + 1]);
      results[i] = fma(r.sign, Response(weights, own[1].state), results[i]);
    }
    EACH_WAY {
      Show(&shown, way, own[way].state, own[way].gap);
      shown.pixels[way][item] = own[way].pixel;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A line's notes are the forward exit before each round but the first, in whose place is the last backward one.
    __global Exit* notes = noted + line.number * cut.rounds;
    WORK4 states[2];
    int gaps[2];
    EACH_WAY {
      Exit before = {(WORK4)(0), own[1 - way].pixel, NO_GAP};
      if (others[way] > 0) {
        const int other = item + ItemOf(cut, 0, way == 0 ? -1 : 1);
        before = (Exit){shown.states[way][other], shown.pixels[way][other], CONFINES_NAN ? shown.gaps[way][other] : NO_GAP};
      } else if (!line.isSpare && (way == 0 ? round : turn) > 0) {
        before = notes[way == 0 ? round : 0];
      }
      states[way] = Advance(poles, before.state, Change(own[1 - way].pixel, before.pixel));
      gaps[way] = before.gap;
    }
    Chain(FOUR(r.decay), cut, others, &shown, states, gaps);
    EACH_WAY {
      if (!line.isSpare && others[1 - way] == 0 && (way == 0 ? turn < 0 : turn >= 0 && round > 0)) {
        const WORK4 state = Turn(FOUR(r.across), states[way], own[way].state);
        notes[way == 0 ? round + 1 : 0] = (Exit){state, own[way].pixel, min(own[way].gap, gaps[way] + BLOCK)};
      }
    }

    states[1] *= r.sign;
    EACH_PIXEL {
      const WORK entered = Response(FOUR(r.weights[i]), states[0]) + Response(FOUR(r.weights[BLOCK - 1 - i]), states[1]);
      results[i] = (results[i] + entered) * r.gain;
    }
    // This branch stays without CONFINES_NAN too. Otherwise the compiler moves each pixel's sums to its store, and keeps all
    // their terms until then.
    if (missing != 0 || min(gaps[0], gaps[1]) < r.nanReach) {
      const uint spoiled = Spoiled(missing, r.nanReach, gaps[0], gaps[1]);
      EACH_PIXEL { results[i] = (spoiled >> i & 1) != 0 ? NAN : results[i]; }
    }
    StoreSegment(results, line, round * cut.segments, turn >= 0, &exchange, output);
  }
}
