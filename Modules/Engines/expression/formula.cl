// Evaluates a Formula. The host lists its TERMS, each as TERM(kind, term, three operands): in LOADED those that come from
// the inputs or the host, and in COMPUTED the others. It also defines the number of CONSTANTS, INPUT_COUNT, the type INn of
// each input, and the list COMPONENTS of their numbers of components.

#define END

// For each input, in pixels: the strides, and where the first pixel to be visited is.
typedef struct {
  struct {
    long row, slice, first;
  } of[INPUT_COUNT];
} Layouts;

typedef struct {
  int origin[3]; // That pixel's index within the first input.
  WORK constants[CONSTANTS];
} Formula;

// A kernel has only the inputs that it is given, since each one adds to the time that a launch takes.
#define EACH_1(Use) Use(0)
#define EACH_2(Use) EACH_1(Use) Use(1)
#define EACH_3(Use) EACH_2(Use) Use(2)
#define EACH_4(Use) EACH_3(Use) Use(3)
#define EACH_5(Use) EACH_4(Use) Use(4)
#define EACH_6(Use) EACH_5(Use) Use(5)
#define EACH_7(Use) EACH_6(Use) Use(6)
#define EACH_8(Use) EACH_7(Use) Use(7)
#define EACH_INPUT(Use) PASTE(EACH_, INPUT_COUNT)(Use)
#define DECLARE(n) __global const IN##n *input##n,
#define PASS(n) input##n,
#define ADVANCE(n) TO_MEMBER(input##n, 1 + n);

#define INDEX_IN(input) (layouts.of[input].first + pixel.z * layouts.of[input].slice + pixel.y * layouts.of[input].row + pixel.x)

// The difference between the pixels on either side of `centre`, which is the `place`th of `length` in its line.
WORK Difference(__global const IN0* centre, int place, int length, long stride) {
  return (WORK)(centre[(place + 1 < length) * stride] - centre[-(place > 0) * stride]);
}

// Finds the terms that come from the inputs or the host, at one pixel.
__attribute__((always_inline)) void Load(Frame frame, EACH_INPUT(DECLARE) Layouts layouts, Formula formula, int3 pixel,
                                         WORK* terms) {
  const bool isThere = true; // For SQUARED_GRADIENT, which LoadLanes also uses for lanes outside the row.
  const int components[] = {COMPONENTS};
#define CONSTANT(place, b, c) formula.constants[place]
#define PIXEL(n, component, c) (WORK)input##n[INDEX_IN(n) * components[n] + component]
#define ALONG(axis, place, stride) \
  Difference(input0 + INDEX_IN(0), formula.origin[axis] + place, frame.inSize[axis], stride)
#define SQUARES(u, v, w) fma(u, u, fma(v, v, (w) * (w)))
#define SQUARED_GRADIENT(a, b, c)                                                                       \
  (isThere ? SQUARES(ALONG(0, pixel.x, 1) * terms[a], ALONG(1, pixel.y, frame.inRow) * terms[b],       \
                     ALONG(2, pixel.z, frame.inSlice) * terms[c])                                      \
           : 0)
#define TERM(kind, term, a, b, c) terms[term] = kind(a, b, c);
  LOADED
#undef TERM
#undef PIXEL
}

#if WORK_IS_INTEGER
// Signed overflow is undefined, and so is a quotient by 0.
#define WRAPPING(a, operator, b) (WORK)((uint)a operator(uint) b)
#define DIVIDE(a, b, c) (b == 0 ? a : (long)b == -1 ? WRAPPING(0, -, a) : a / b)
#else
#define WRAPPING(a, operator, b) (a operator b)
#define DIVIDE(a, b, c) (a / b)
#endif
#define ADD(a, b, c) WRAPPING(a, +, b)
#define SUBTRACT(a, b, c) WRAPPING(a, -, b)
#define MULTIPLY(a, b, c) WRAPPING(a, *, b)
#define CLAMP(a, b, c) (a < b ? b : a > c ? c : a)
#define ROUND(a, b, c) CLAMP((isnan(a) ? 0 : rint(a)), b, c)
#define SELECT(a, b, c) (a != 0 ? b : c)
#define IS_LESS(a, b, c) (a < b ? 1 : 0)
#define IS_GREATER(a, b, c) (a > b ? 1 : 0)
#define IS_OUTSIDE(a, b, c) (b <= a && a <= c ? 0 : 1)
#define IS_FINITE(a, b, c) (a - a == 0 ? 1 : 0)
#define IS_EQUAL(a, b, c) (a == b ? 1 : 0)
#define IS_AT_MOST(a, b, c) (a <= b ? 1 : 0)
#define MINIMUM(a, b, c) (a < b || a != a ? a : b)
#define MAXIMUM(a, b, c) (a > b || a != a ? a : b)
#define AND(a, b, c) (a & b)
#define OR(a, b, c) (a | b)
#define XOR(a, b, c) (a ^ b)
#define ABS(a, b, c) fabs(a)
#define FLOOR(a, b, c) floor(a)
#define NEAREST(a, b, c) rint(a)
#define SQRT(a, b, c) sqrt(a)
#define EXP(a, b, c) exp(a)
#define LOG(a, b, c) log(a)
#define POWER(a, b, c) pow(a, b)
#define SIN(a, b, c) sin(a)
#define COS(a, b, c) cos(a)

// Finds the other terms from those.
__attribute__((always_inline)) void Compute(WORK* terms) {
#define TERM(kind, term, a, b, c) terms[term] = kind(terms[a], terms[b], terms[c]);
  COMPUTED
#undef TERM
}
