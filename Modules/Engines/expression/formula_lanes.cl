// Evaluates a Formula at several pixels that are neighbours along x.

#include "formula.cl"
#include "lanes.cl"

// As Load, for the lanes from `first` to before `end`. Lane 0 is at `start`.
__attribute__((always_inline)) void LoadLanes(Frame frame, EACH_INPUT(DECLARE) Layouts layouts, Formula formula, int3 start,
                                              int first, int end, WORK ofLanes[LANES][TERMS]) {
  const int components[] = {COMPONENTS};
  int3 pixel = start;
#define FETCH(n)                                                 \
  IN##n pixels##n[LANES];                                        \
  if (components[n] == 1) {                                      \
    __global const IN##n* from = input##n + INDEX_IN(n);         \
    LOAD_LANES(IN##n, from, first, end, pixels##n)               \
  }
  EACH_INPUT(FETCH)
#define PIXEL(n, component, c) \
  (WORK)(components[n] == 1 ? pixels##n[lane] : isThere ? input##n[INDEX_IN(n) * components[n] + component] : 0)
#define TERM(kind, term, a, b, c) terms[term] = kind(a, b, c);
  EACH_LANE {
    const bool isThere = lane >= first && lane < end;
    WORK* terms = ofLanes[lane];
    pixel.x = start.x + lane;
    LOADED
  }
#undef TERM
}
