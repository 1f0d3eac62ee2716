// The counterpart of Geometry.h, with each sum in the same order. The host defines DIMENSION.

typedef struct {
  double matrix[9], centre[3], offset[3];
} Affine;

typedef struct {
  double steps[9], origin[3];
} IndexToPoint;

#define COLUMN(matrix, i) (double3)(matrix[i], matrix[i + 3], matrix[i + 6])
#define TRIPLE(type, values) (type)(values[0], values[1], values[2])

// Stock ITK's floor takes a negative number this near to 0 for 0.
#define FLOOR_NUDGE 0x1p-55

double3 Map(Affine affine, double3 point) {
  const double3 arm = point - TRIPLE(double3, affine.centre);
  const double3 inPlane = COLUMN(affine.matrix, 0) * arm.x + COLUMN(affine.matrix, 1) * arm.y;
  const double3 offset = TRIPLE(double3, affine.offset);
  return DIMENSION == 3 ? inPlane + COLUMN(affine.matrix, 2) * arm.z + offset : (double3)(inPlane.xy + offset.xy, 0);
}

double3 NearestFloats(double3 values) {
  return convert_double3(convert_float3(values));
}

double3 MapInFloat(Affine affine, double3 point) {
  const float3 arm = convert_float3(point) - convert_float3(TRIPLE(double3, affine.centre));
  return convert_double3(convert_float3(COLUMN(affine.matrix, 0)) * arm.x + convert_float3(COLUMN(affine.matrix, 1)) * arm.y +
                         convert_float3(COLUMN(affine.matrix, 2)) * arm.z + convert_float3(TRIPLE(double3, affine.offset)));
}

double3 PointAtIndex(IndexToPoint toPoint, double3 index) {
  const double3 inPlane =
      TRIPLE(double3, toPoint.origin) + COLUMN(toPoint.steps, 0) * index.x + COLUMN(toPoint.steps, 1) * index.y;
  return DIMENSION == 3 ? inPlane + COLUMN(toPoint.steps, 2) * index.z : (double3)(inPlane.xy, 0);
}

double3 PointAt(IndexToPoint toPoint, int3 pixel) {
  return PointAtIndex(toPoint, convert_double3(pixel));
}

// The pixels that a buffer holds.
typedef struct {
  int start[3], size[3];
} Box;

long Offset(Box box, int3 pixel) {
  const int3 at = pixel - TRIPLE(int3, box.start);
  return ((long)at.z * box.size[1] + at.y) * box.size[0] + at.x;
}

int3 Last(Box box) {
  return TRIPLE(int3, box.start) + TRIPLE(int3, box.size) - 1;
}

int3 Confine(Box box, int3 pixel) {
  return clamp(pixel, TRIPLE(int3, box.start), Last(box));
}

// Whether an image of this box has a value at the index.
bool Holds(Box box, double3 index) {
  const double3 least = convert_double3(TRIPLE(int3, box.start)) - 0.5;
  const double3 limit = convert_double3(Last(box)) + 0.5;
  return (index.x >= least.x) & (index.x < limit.x) & (index.y >= least.y) & (index.y < limit.y) &
         (index.z >= least.z) & (index.z < limit.z);
}
