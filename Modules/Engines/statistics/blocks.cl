// A kernel whose work-groups take one of the Blocks each. Its work-items load AHEAD pixels at a time. The host defines
// ARE_RUNS if each block is one unbroken run of each input. These kernels have no early return; see expression.cl.

typedef struct {
  int size[3];
  int extent[3]; // Of all the launch's blocks together.
} Blocks;

typedef struct {
  int3 corner, size;
  int pixels;
  long outputIndex;
} Block;

Block OwnBlock(Frame frame, Blocks blocks) {
  const int3 place = GroupCorner(frame, 1, 1, 1);
  const int3 size = (int3)(blocks.size[0], blocks.size[1], blocks.size[2]);
  Block block;
  block.corner = place * size;
  block.size = min(size, (int3)(blocks.extent[0], blocks.extent[1], blocks.extent[2]) - block.corner);
  block.pixels = frame.size[0] == 0 ? 0 : block.size.x * block.size.y * block.size.z;
  block.outputIndex = OutputIndex(frame, place.x, place.y, place.z);
  return block;
}

int3 PixelAt(Block block, int place) {
#if ARE_RUNS
  return block.corner + (int3)(place, 0, 0);
#else
  return block.corner + (int3)(place % block.size.x, place / block.size.x % block.size.y, place / block.size.x / block.size.y);
#endif
}

// Loads the terms of a work-item's next pixels. All the loads come before the first use, so that they overlap. Past the
// block's end its last pixel is loaded again, since a branch would have each load wait for the one before.
#define LOAD_AHEAD(first, terms)                                                            \
  _Pragma("unroll") for (int next = 0; next < AHEAD; ++next) {                              \
    const int place = min(first + next * THREADS, block.pixels - 1);                        \
    Load(frame, EACH_INPUT(PASS) layouts, formula, PixelAt(block, place), 0, true, terms[next]); \
  }
