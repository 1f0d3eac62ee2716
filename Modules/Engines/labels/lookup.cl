// The Lookup engine.

#include "common.cl"
#include "label_list.cl"
#include "lanes.cl"

KERNEL void lookup(Frame frame, __global const IN* input, __global OUT* output, __global const IN* labels, int count,
                   __global const OUT* values) {
  TO_MEMBER(input, 1);
  TO_MEMBER(output, 2);
  const Lanes lanes = OutputLanes(frame, output);
  if (lanes.end <= 0) {
    return;
  }
  input += InputIndex(frame, lanes.pixel);
  IN own[LANES];
  LOAD_LANES(IN, input, lanes.first, lanes.end, own)
  OUT found[LANES], value = 0;
  EACH_LANE {
    if (lane == 0 || own[lane] != own[max(lane - 1, 0)]) {
      const int place = PlaceOf(labels, count, own[lane]);
      value = place < 0 ? 0 : values[place];
    }
    found[lane] = value;
  }
  StoreLanes(found, lanes.first, lanes.end, lanes.output);
}
