// Highway compiles this file once for each instruction set.

#include "Engines/patches/PatchRows.h"

#include <algorithm>
#include <cfloat>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/patches/PatchRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"
// It needs highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

using Floats = hn::Vec<Tag<float>>;

HWY_INLINE Floats All(float value) {
  return hn::Set(Tag<float>(), value);
}

HWY_INLINE Floats At(const float* values) {
  return hn::LoadU(Tag<float>(), values);
}

HWY_INLINE auto IsNear(Floats a, Floats b, float threshold) {
  const Floats ratio = hn::Div(a, b);
  return hn::And(hn::Gt(ratio, All(threshold)), hn::Lt(ratio, All(1 / threshold)));
}

/// It divides as stock does, since the means of whole numbers often have just the threshold's ratio.
HWY_INLINE auto IsAlike(const PatchPass& pass, const PatchRow& row, std::int64_t x, std::int64_t offset) {
  const Floats own = At(row.inputs[0] + x);
  const Floats other = At(row.inputs[0] + x + offset);
  const Floats greatest = All(pass.greatest);
  return hn::And(hn::Or(IsNear(own, other, pass.meanThreshold),
                        IsNear(hn::Sub(greatest, own), hn::Sub(greatest, other), pass.meanThreshold)),
                 IsNear(At(row.inputs[1] + x), At(row.inputs[1] + x + offset), pass.varianceThreshold));
}

void FindLevels(const PatchPass& pass, const PatchRow& row, float* out) {
  const Tag<float> d;
  for (std::int64_t x = 0; x < row.count; x += static_cast<std::int64_t>(hn::Lanes(d))) {
    const auto counts = hn::Eq(At(row.inputs[0] + x), At(row.inputs[0] + x));
    Floats least = All(FLT_MAX);
    if (!hn::AllFalse(d, counts)) {
      for (const auto& [shift, offset] : row.neighbours) {
        const Floats noise = At(row.inputs[2] + x + offset);
        least = hn::IfThenElse(hn::And(IsAlike(pass, row, x, offset), hn::Lt(noise, least)), noise, least);
      }
    }
    hn::StoreU(
        hn::IfThenElseZero(counts, hn::IfThenElse(hn::Gt(least, All(PatchPass::kLeastLevel)), least, All(1))),
        d, out + x);
  }
}

/// How many pixels of a patch lie within the image both here and at the neighbour.
HWY_INLINE Floats SharedPixels(const PatchPass& pass, const PatchRow& row, std::int64_t x,
                               const Extent& shift) {
  const auto before = [&](int axis) {
    return row.first[axis] + std::min<std::int64_t>(shift[axis], 0) - row.bounds.start[axis];
  };
  const auto after = [&](int axis) {
    return row.bounds.End(axis) - 1 - row.first[axis] - std::max<std::int64_t>(shift[axis], 0);
  };
  const auto along = [&](int axis) {
    return std::min(before(axis), pass.patch[axis]) + std::min(after(axis), pass.patch[axis]) + 1;
  };
  const Floats lanes = hn::Iota(Tag<float>(), 0);
  const Floats radius = All(static_cast<float>(pass.patch[0]));
  const Floats sides = hn::Add(hn::Min(hn::Add(All(static_cast<float>(before(0) + x)), lanes), radius),
                               hn::Min(hn::Sub(All(static_cast<float>(after(0) - x)), lanes), radius));
  return hn::Mul(hn::Add(sides, All(1)), All(static_cast<float>(along(1) * along(2))));
}

/// A pixel outside the image is NaN, and adds nothing.
HWY_INLINE Floats AddSquare(const float* own, std::int64_t offset, Floats sum) {
  const Floats difference = hn::Sub(At(own + offset), At(own));
  const Floats known = hn::IfThenElseZero(hn::Eq(difference, difference), difference);
  return hn::MulAdd(known, known, sum);
}

/// Two sums, since each term must wait for the one before. A patch has an odd number of pixels.
HWY_INLINE Floats SquaredDistance(const float* residuals, const std::vector<std::int64_t>& patch,
                                  std::int64_t offset) {
  Floats even = AddSquare(residuals + patch[0], offset, All(0));
  Floats odd = All(0);
  for (std::size_t pixel = 1; pixel < patch.size(); pixel += 2) {
    odd = AddSquare(residuals + patch[pixel], offset, odd);
    even = AddSquare(residuals + patch[pixel + 1], offset, even);
  }
  return hn::Add(even, odd);
}

void FindEstimates(const PatchPass& pass, const PatchRow& row, float* out) {
  const Tag<float> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  const auto patchPixels = static_cast<std::int64_t>(row.patch.size());
  std::vector<float> weights((row.neighbours.size() + 2) * lanes);
  std::vector<std::int64_t> offsets(row.neighbours.size() + 2);
  std::vector<float> estimates(patchPixels * lanes);
  for (std::int64_t x = 0; x < row.count; x += lanes) {
    const Floats level = At(row.inputs[2] + x);
    const auto counts = hn::Gt(level, All(0));
    Floats total = All(0);
    Floats greatest = All(0);
    std::int64_t terms = 0;
    const auto addTerm = [&](Floats weight, std::int64_t offset) HWY_ATTR {
      hn::StoreU(weight, d, &weights[terms * lanes]);
      offsets[terms++] = offset;
      total = hn::Add(total, weight);
      greatest = hn::Max(greatest, weight);
    };
    for (std::size_t number = hn::AllFalse(d, counts) ? row.neighbours.size() : 0;
         number < row.neighbours.size(); ++number) {
      const auto& [shift, offset] = row.neighbours[number];
      if (const auto isAlike = hn::And(counts, IsAlike(pass, row, x, offset)); !hn::AllFalse(d, isAlike)) {
        const Floats distance =
            hn::Div(SquaredDistance(row.inputs[3] + x, row.patch, offset), SharedPixels(pass, row, x, shift));
        if (const auto isNear = hn::And(isAlike, hn::Le(distance, hn::Mul(All(3), level)));
            !hn::AllFalse(d, isNear)) {
          addTerm(hn::IfThenElseZero(
                      isNear, hn::Exp(d, hn::IfThenElseZero(isNear, hn::Neg(hn::Div(distance, level))))),
                  offset);
        }
      }
    }
    addTerm(hn::IfThenElse(hn::Gt(greatest, All(0)), greatest, All(1)), 0);

    // Three pixels of the patch at a time. Each has a sum of its own, so that other lanes' terms do not
    // change it.
    for (std::int64_t pixel = 0; pixel < patchPixels; pixel += 3) {
      const std::array<std::int64_t, 3> three = {pixel, std::min(pixel + 1, patchPixels - 1),
                                                 std::min(pixel + 2, patchPixels - 1)};
      const float* const values = row.inputs[4] + x;
      const std::array<const float*, 3> from = {values + row.patch[three[0]], values + row.patch[three[1]],
                                                values + row.patch[three[2]]};
      Floats first = All(0);
      Floats second = All(0);
      Floats third = All(0);
      for (std::int64_t term = 0; term < terms; ++term) {
        const Floats weight = At(&weights[term * lanes]);
        first = hn::MulAdd(weight, At(from[0] + offsets[term]), first);
        second = hn::MulAdd(weight, At(from[1] + offsets[term]), second);
        third = hn::MulAdd(weight, At(from[2] + offsets[term]), third);
      }
      hn::StoreU(hn::Div(first, total), d, &estimates[three[0] * lanes]);
      hn::StoreU(hn::Div(second, total), d, &estimates[three[1] * lanes]);
      hn::StoreU(hn::Div(third, total), d, &estimates[three[2] * lanes]);
    }
    for (std::int64_t lane = 0; lane < std::min(lanes, row.count - x); ++lane) {
      for (std::int64_t pixel = 0; pixel < patchPixels; ++pixel) {
        *out++ = estimates[pixel * lanes + lane];
      }
    }
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(PatchRows, FindLevels, FindEstimates)
