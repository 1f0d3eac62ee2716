// A work-item that moves LANES neighbouring pixels, as one vector where they are aligned. One pixel at a time would keep too
// few bytes under way to use a GPU's memory fully. The host defines LANES.

#define EACH_LANE _Pragma("unroll") for (int lane = 0; lane < LANES; ++lane)
#define IS_VECTOR(Type, place, first, end) ((first) <= 0 && (end) >= LANES && (size_t)(place) % (LANES * sizeof(Type)) == 0)

// Each moves the lanes from `first` to before `end`. The others are loaded as 0.
#define LOAD_LANES(Type, from, first, end, pixels)                                   \
  if (IS_VECTOR(Type, from, first, end)) {                                           \
    PASTE(vstore, LANES)(*(__global const PASTE(Type, LANES)*)(from), 0, pixels);    \
  } else {                                                                           \
    EACH_LANE { pixels[lane] = lane >= (first) && lane < (end) ? (from)[lane] : 0; } \
  }

void StoreLanes(const OUT* pixels, int first, int end, __global OUT* to) {
  if (IS_VECTOR(OUT, to, first, end)) {
    *(__global PASTE(OUT, LANES)*)to = PASTE(vload, LANES)(0, pixels);
    return;
  }
  EACH_LANE {
    if (lane >= first && lane < end) {
      to[lane] = pixels[lane];
    }
  }
}

// The work-item's place among rows of `across` items, which begin again after `down` rows.
int3 PlaceOfItem(uint across, uint down) {
  const uint item = get_global_id(0);
  if (item < across) {
    return (int3)(item, 0, 0);
  }
  const uint row = item / across;
  return (int3)(item % across, row % down, row / down);
}

// The lanes of a work-item that are aligned in the output, and so may begin before their row.
typedef struct {
  int3 pixel;     // Of lane 0, within the box.
  int first, end; // Those that are within the box.
  __global OUT* output;
} Lanes;

Lanes OutputLanes(Frame frame, __global OUT* output) {
  Lanes lanes;
  lanes.pixel = PlaceOfItem((frame.size[0] + 2 * LANES - 2) / LANES, max(frame.size[1], 1));
  output += OutputIndex(frame, 0, lanes.pixel.y, lanes.pixel.z);
  lanes.pixel.x = LANES * lanes.pixel.x - (int)((size_t)output / sizeof(OUT) % LANES);
  lanes.first = -lanes.pixel.x;
  lanes.end = lanes.pixel.z < frame.size[2] ? frame.size[0] - lanes.pixel.x : 0;
  lanes.output = output + lanes.pixel.x;
  return lanes;
}
