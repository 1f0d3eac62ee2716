// The BiasPass engine, a block for each work-group. The host defines KIND, TAPS, HAS_THIRD and the engine's constants.

#include "common.cl"
#include "counts.cl"

#define RANGE 0
#define HISTOGRAM 1
#define RESIDUAL 2

typedef struct {
  int pixels, layers; // Of a layer, and of the image.
  int skippedLayers, skippedPixels;
  int bins;
  float least, binWidth;
} Pass;

// `row` is the layer's row of the basis.
float FieldAt(__global const float* spline, __global const float* row, int pixels, int pixel) {
  spline += (long)row[0] * pixels + pixel;
  float sum = 0;
#pragma unroll
  for (int tap = 0; tap < TAPS; ++tap) {
    sum = fma(row[tap + 1], spline[(long)tap * pixels], sum);
  }
  return sum;
}

// A change from one iteration to the next is small, and a few terms then do.
float ExpLessOne(float x) {
  return fabs(x) < 0.1f ? x + x * x * (1.0f / 2 + x * (1.0f / 6 + x * (1.0f / 24))) : expm1(x);
}

float4 Merged(float4 a, float4 b) {
  return (float4)(fmin(a.x, b.x), fmax(a.y, b.y), a.zw + b.zw);
}

KERNEL void bias_pass(Frame frame, __global const float* restrict logarithm, __global const float* restrict spline,
                      __global const float* restrict third, __global float* restrict output, Pass pass,
                      __global const float* restrict basis,
#if KIND == HISTOGRAM
                      __global uint* counts
#else
                      __global const float* restrict expected
#endif
) {
  // There is no early return; see expression.cl.
  const int item = get_local_id(0);
  const int across = max((pass.pixels + BLOCK_PIXELS - 1) / BLOCK_PIXELS, 1);
  const int firstPixel = get_group_id(0) % across * BLOCK_PIXELS;
  const int firstLayer = get_group_id(0) / across * BLOCK_LAYERS;
  const int endPixel = frame.size[0] > 0 ? min(firstPixel + BLOCK_PIXELS, pass.pixels) : 0;
  const int endLayer = min(firstLayer + BLOCK_LAYERS, pass.layers);
  const float last = pass.bins - 1;
#if KIND == RANGE
  __local float4 shares[THREADS];
  float4 share = (float4)(INFINITY, -INFINITY, 0, 0);
#elif KIND == HISTOGRAM
  __local uint bins[MOST_BINS + 1];
  const int binCount = frame.size[0] > 0 ? pass.bins : 0;
  for (int bin = item; bin <= binCount; bin += THREADS) {
    bins[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  // Neighbours mostly share a bin, so they are added up before any atomic.
  int heldBin = 0;
  uint2 held = 0;
  uint total = 0;
#endif

  for (int pixel = firstPixel + item; pixel < endPixel; pixel += THREADS) {
#pragma unroll 4
    for (int layer = firstLayer; layer < endLayer; ++layer) {
      __global const float* row = basis + layer * (TAPS + 1);
      const long offset = (long)layer * pass.pixels + pixel;
      const float field = FieldAt(spline, row, pass.pixels, pixel);
      const float value = logarithm[offset] - field;
#if KIND == RANGE
      const bool isTried = layer > pass.skippedLayers || (layer == pass.skippedLayers && pixel >= pass.skippedPixels);
      const float excess = isnan(value) ? 0 : ExpLessOne(FieldAt(third, row, pass.pixels, pixel) - field);
      share = Merged(share, (float4)(isTried ? value : INFINITY, value, excess, excess * excess));
#else
      const float place = (value - pass.least) / pass.binWidth;
      const int bin = (int)fmin(fmax(place, 0.0f), last);
#endif
#if KIND == HISTOGRAM
      if (place >= 0 && place <= last) {
        if (bin != heldBin) {
          atomic_add(bins + heldBin, held.x);
          atomic_add(bins + heldBin + 1, held.y);
          heldBin = bin;
          held = 0;
        }
        const uint above = (place - bin) * WHOLE_COUNT + 0.5f;
        held += (uint2)(WHOLE_COUNT - above, above);
        total += bin;
      }
#elif KIND == RESIDUAL
      const float below = expected[bin];
      const float between = below + (expected[min(bin + 1, pass.bins - 1)] - below) * (place - bin);
      const float residual = value - (place >= 0 ? between : expected[pass.bins - 1]);
      output[offset] = isnan(value) ? 0 : HAS_THIRD ? residual * third[offset] : residual;
#endif
    }
  }

#if KIND == RANGE
  shares[item] = share;
  for (int apart = THREADS / 2; apart > 0; apart /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < apart) {
      shares[item] = Merged(shares[item], shares[item + apart]);
    }
  }
  if (item == 0 && endPixel > 0) {
    vstore4(shares[0], get_group_id(0), output);
  }
#elif KIND == HISTOGRAM
  if (held.x + held.y != 0) {
    atomic_add(bins + heldBin, held.x);
    atomic_add(bins + heldBin + 1, held.y);
  }
  atomic_add(bins + binCount, total); // No pixel has a share of the bin after the last.
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < binCount; bin += THREADS) {
    AddToCount(counts + 2 * bin, bins[bin]);
  }
  if (item == 0 && endPixel > 0) {
    output[get_group_id(0)] = bins[binCount];
  }
#endif
}
