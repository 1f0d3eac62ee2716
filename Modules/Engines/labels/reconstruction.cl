// The Reconstruction engine. A work-group settles one tile in local memory, and then wakes the tiles that it has raised the
// rim of. The host defines the tile's EDGE_X, EDGE_Y and EDGE_Z, IS_FULL and IS_DILATION.
//
// The stage kBegin copies the first input, and kCount counts the tiles that are awake. Any other is the colour of the tiles
// to settle, with a bit for each axis. There is no early return; see expression.cl.

#include "common.cl"
#include "counts.cl"

enum { kCount = -2, kBegin = -1 };

#define SHARE (EDGE_X * EDGE_Y * EDGE_Z / THREADS)
#define RIM_Z (EDGE_Z > 1 ? 1 : 0)
#define ROW (EDGE_X + 2)
#define SLICE (ROW * (EDGE_Y + 2))
#define CELLS (SLICE * (EDGE_Z + 2 * RIM_Z))

#if IS_DILATION
#define BEATS(a, b) ((a) > (b))
#else
#define BEATS(a, b) ((a) < (b))
#endif

typedef struct {
  long row, slice, first;
} Layout;

WORK Better(WORK a, WORK b) {
  return BEATS(b, a) ? b : a;
}

WORK Limited(WORK value, WORK limit) {
  return BEATS(value, limit) ? limit : value;
}

int3 PlaceInTile(int number) {
  return (int3)(number % EDGE_X, number / EDGE_X % EDGE_Y, number / (EDGE_X * EDGE_Y));
}

int CellOf(int3 place) {
  return (place.z + RIM_Z) * SLICE + (place.y + 1) * ROW + place.x + 1;
}

bool IsBelow(int3 a, int3 b) {
  return all(a < b);
}

WORK BestAround(__local const WORK* cell) {
  WORK best = *cell;
#pragma unroll
  for (int z = -RIM_Z; z <= RIM_Z; ++z) {
#pragma unroll
    for (int y = -1; y <= 1; ++y) {
#pragma unroll
      for (int x = -1; x <= 1; ++x) {
        best = IS_FULL || x * x + y * y + z * z == 1 ? Better(best, cell[z * SLICE + y * ROW + x]) : best;
      }
    }
  }
  return best;
}

// A bit for each of the 27 tiles about its own that a pixel touches.
uint TilesTouched(int3 place) {
  const uint alongX = 2 | (place.x == 0 ? 1 : 0) | (place.x == EDGE_X - 1 ? 4 : 0);
  const uint inPlane = alongX << 3 | (place.y == 0 ? alongX : 0) | (place.y == EDGE_Y - 1 ? alongX << 6 : 0);
  const uint around = inPlane << 9 | (place.z == 0 ? inPlane : 0) | (place.z == EDGE_Z - 1 ? inPlane << 18 : 0);
  return around & (IS_FULL ? ~(1u << 13) : 1u << 4 | 1u << 10 | 1u << 12 | 1u << 14 | 1u << 16 | 1u << 22);
}

KERNEL void reconstruction(Frame frame, __global const IN* input, __global const IN* second, __global OUT* output,
                           __global uint* counts, __global int* awake, Layout layout, int stage) {
  TO_MEMBER(input, 1);
  TO_MEMBER(second, 2);
  TO_MEMBER(output, 3);
  TO_MEMBER(counts, 4);
  TO_MEMBER(awake, 5);
  __local WORK cells[CELLS];
  __local int lastChange;
  __local uint touched;

  const int item = get_local_id(0);
  const int3 size = (int3)(frame.size[0], frame.size[1], frame.size[2]);
  const int3 edges = (int3)(EDGE_X, EDGE_Y, EDGE_Z);
  const int3 tiles = (size + edges - 1) / edges;
  const int3 corner = stage < 0 ? GroupCorner(frame, EDGE_X, EDGE_Y, EDGE_Z)
                                : GroupCorner(frame, 2 * EDGE_X, 2 * EDGE_Y, 2 * EDGE_Z) + (int3)(stage & 1, stage >> 1 & 1, stage >> 2) * edges;
  const int3 tile = corner / edges;
  const int number = (tile.z * tiles.y + tile.y) * tiles.x + tile.x;
  const bool settles = stage >= 0 && IsBelow(corner, size) && awake[number] != 0;

  if (stage == kCount && get_global_id(0) < tiles.x * tiles.y * tiles.z) {
    AddToCount(counts + 2, awake[get_global_id(0)]);
  }
  WORK limits[SHARE], first[SHARE], own[SHARE];
  uint beyond = 0;
#pragma unroll
  for (int next = 0; next < SHARE; ++next) {
    // Beyond the image its edge pixel repeats, with its limit, which changes nothing.
    const int3 pixel = min(corner + PlaceInTile(item + next * THREADS), size - 1);
    const bool isOwn = IsBelow(corner + PlaceInTile(item + next * THREADS), size);
    limits[next] = settles || (stage == kBegin && isOwn) ? second[layout.first + pixel.z * layout.slice + pixel.y * layout.row + pixel.x] : 0;
    if (stage == kBegin && isOwn) {
      const WORK value = input[InputIndex(frame, pixel)];
      beyond += BEATS(value, limits[next]) ? 1 : 0;
      output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)] = (OUT)Limited(value, limits[next]);
    }
  }
  AddToCount(counts, beyond);
  for (int cell = item; cell < (settles ? CELLS : 0); cell += THREADS) {
    const int3 place = (int3)(cell % ROW - 1, cell % SLICE / ROW - 1, cell / SLICE - RIM_Z);
    const int3 pixel = clamp(corner + place, (int3)(0), size - 1);
    cells[cell] = output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)];
  }
  if (item == 0) {
    lastChange = 0;
    touched = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

#pragma unroll
  for (int next = 0; next < SHARE; ++next) {
    first[next] = own[next] = settles ? cells[CellOf(PlaceInTile(item + next * THREADS))] : 0;
  }
  // Each turn begins with what the one before has changed, if that is anything.
  for (int turn = 0; settles && lastChange == turn; ++turn) {
    bool hasChanged = false;
#pragma unroll
    for (int next = 0; next < SHARE; ++next) {
      const WORK raised = Limited(BestAround(cells + CellOf(PlaceInTile(item + next * THREADS))), limits[next]);
      hasChanged = hasChanged || BEATS(raised, own[next]);
      own[next] = Better(own[next], raised);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (hasChanged) {
#pragma unroll
      for (int next = 0; next < SHARE; ++next) {
        cells[CellOf(PlaceInTile(item + next * THREADS))] = own[next];
      }
      atomic_xchg(&lastChange, turn + 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  uint wakes = 0;
#pragma unroll
  for (int next = 0; next < SHARE; ++next) {
    const int3 place = PlaceInTile(item + next * THREADS);
    const int3 pixel = corner + place;
    if (BEATS(own[next], first[next]) && IsBelow(pixel, size)) {
      output[OutputIndex(frame, pixel.x, pixel.y, pixel.z)] = (OUT)own[next];
      wakes |= TilesTouched(place);
    }
  }
  if (wakes != 0) {
    atomic_or(&touched, wakes);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int3 other = tile + (int3)(item % 3, item / 3 % 3, item / 9) - 1;
  if (item < 27 && (touched >> item & 1) != 0 && IsBelow((int3)(-1), other) && IsBelow(other, tiles)) {
    atomic_or(awake + (other.z * tiles.y + other.y) * tiles.x + other.x, 1);
  }
  if (item == 0 && (settles || (stage == kBegin && IsBelow(corner, size)))) {
    awake[number] = stage == kBegin ? 1 : 0;
  }
}
