// A kernel without local memory, whose work-items compute ROWS pixels of one column each. The host defines
// GROUP_X and ROWS.

// This work-item's first pixel within the box.
int3 FirstPixel(Frame frame) {
  return GroupCorner(frame, GROUP_X, THREADS / GROUP_X * ROWS, 1) +
         (int3)(get_local_id(0) % GROUP_X, get_local_id(0) / GROUP_X * ROWS, 0);
}

// How many of its pixels are within the box; less than 1 if none.
int RowsInBox(Frame frame, int3 first) {
  return first.x < frame.size[0] ? frame.size[1] - first.y : 0;
}
