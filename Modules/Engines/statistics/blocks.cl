// A kernel whose work-groups take one of the Blocks each. Its work-items load LANES pixels at a time. The host defines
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

// Loads the terms of the block's pixels from `first` on. Those past its end mean nothing.
__attribute__((always_inline)) void LoadFromBlock(Frame frame, EACH_INPUT(DECLARE) Layouts layouts, Formula formula, Block block,
                                                  int first, WORK terms[LANES][TERMS]) {
#if ARE_RUNS
  LoadLanes(frame, EACH_INPUT(PASS) layouts, formula, block.corner + (int3)(first, 0, 0), 0, block.pixels - first, terms);
#else
  // The last pixel is loaded again, since a branch would have each load wait for the one before.
  EACH_LANE {
    const int place = min(first + lane, block.pixels - 1);
    const int3 step = (int3)(place % block.size.x, place / block.size.x % block.size.y, place / block.size.x / block.size.y);
    Load(frame, EACH_INPUT(PASS) layouts, formula, block.corner + step, terms[lane]);
  }
#endif
}
