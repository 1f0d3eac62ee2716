// Shared by every kernel. The host defines IN, OUT and WORK as type names, THREADS as the work-group size,
// and the flags tested below. Work-groups are one-dimensional, and so is the grid of each image of a batch.

#pragma OPENCL FP_CONTRACT OFF
#if USES_DOUBLE || defined(HAS_POSITIONS)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))

// Every kernel's first argument. A frame of zeros means that there is nothing to do: that is how the helper
// launches a program without giving it images.
typedef struct {
  long inRow, inSlice;   // Strides, in pixels.
  long outRow, outSlice;
  long outFirst;         // Where the box begins in the output.
  int size[3];           // Of the box to compute.
  int origin[3];         // Where the box begins in the input.
  int inSize[3];
  int depth;             // The slices that one work-group computes.
#ifdef IS_BATCH
  ulong memberBytes[14]; // For each of the kernel's arguments, from one image of the batch to the next.
#endif
} Frame;

// A kernel begins with this for each argument that holds pixels or scratch, and gives that argument's place.
#ifdef IS_BATCH
#define TO_MEMBER(pointer, place) pointer += get_group_id(1) * (frame.memberBytes[place] / sizeof *pointer)
#else
#define TO_MEMBER(pointer, place)
#endif

// This work-group's first pixel within the box, given the size of its share.
int3 GroupCorner(Frame frame, int width, int height, int depth) {
  const uint across = max((frame.size[0] + width - 1) / width, 1);
  const uint down = max((frame.size[1] + height - 1) / height, 1);
  const uint group = get_group_id(0);
  return (int3)(group % across * width, group / across % down * height, group / across / down * depth);
}

long InputIndex(Frame frame, int3 pixel) {
  return (frame.origin[2] + pixel.z) * frame.inSlice + (frame.origin[1] + pixel.y) * frame.inRow +
         frame.origin[0] + pixel.x;
}

long OutputIndex(Frame frame, int x, int y, int z) {
  return frame.outFirst + z * frame.outSlice + y * frame.outRow + x;
}

// Float fuses the product. Double rounds it first, as stock ITK does.
WORK MultiplyAdd(WORK weight, WORK value, WORK sum) {
#if WORK_IS_FLOAT
  return fma(weight, value, sum);
#else
  return sum + weight * value;
#endif
}

// For an output that is not OUT_IS_INTEGER. The host defines ROUNDED as a function if the task rounds.
OUT FromFloat(float value) {
#ifdef ROUNDED
  return ROUNDED(value);
#else
  return value;
#endif
}

// The counterpart of the host's ConvertPixel. WIDE is the integer type that a real value passes through.
OUT ToOutput(WORK value) {
#ifdef ROUNDED
  return FromFloat(value);
#elif OUT_IS_INTEGER && !WORK_IS_INTEGER
  const WORK limit = sizeof(WIDE) == 4 ? 0x1p31f : 0x1p63f;
  return (OUT)(WIDE)(fabs(value) < limit ? value : -limit);
#else
  return (OUT)value;
#endif
}
