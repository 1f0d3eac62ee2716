// Adds to a count of 64 bits with atomics of 32.
void AddToCount(__global uint* halves, uint count) {
  if (count != 0 && atomic_add(halves, count) > UINT_MAX - count) {
    atomic_inc(halves + 1);
  }
}
