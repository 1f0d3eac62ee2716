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

/// For each of `count` pixels from `first` on, the squared distance between the column of its patch and that
/// of the neighbour's. A pixel outside the image is NaN, and adds nothing.
HWY_INLINE void SumColumns(const PatchRow& row, std::int64_t first, std::int64_t count, std::int64_t offset,
                           float* out) {
  const Tag<float> d;
  for (std::int64_t x = 0; x < count; x += static_cast<std::int64_t>(hn::Lanes(d))) {
    const float* const residuals = row.inputs[3] + first + x;
    Floats sum = All(0);
    for (const std::int64_t pixel : row.column) {
      const Floats difference = hn::Sub(At(residuals + pixel + offset), At(residuals + pixel));
      const Floats known = hn::IfThenElseZero(hn::Eq(difference, difference), difference);
      sum = hn::MulAdd(known, known, sum);
    }
    hn::StoreU(sum, d, out + x);
  }
}

/// The neighbours that count for any pixel of one vector, with a vector of weights for each.
struct Terms {
  float* weights = nullptr;
  std::int64_t* offsets = nullptr;
  std::size_t count = 0;

  HWY_INLINE Floats Weight(std::size_t term) const { return At(weights + term * hn::Lanes(Tag<float>())); }

  HWY_INLINE void Add(Floats weight, std::int64_t offset) {
    hn::StoreU(weight, Tag<float>(), weights + count * hn::Lanes(Tag<float>()));
    offsets[count++] = offset;
  }
};

/// For the vectors from `first` up to `end`. Patches that lie side by side share their columns' sums.
void FindTerms(const PatchPass& shared, const PatchRow& row, std::int64_t first, std::int64_t end,
               float* columns, Terms* terms) {
  const Tag<float> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  const PatchPass pass = shared; // No store can change a copy, so its quotients are only found once.
  const bool isInside = row.bounds.Contains(
      Grow({{row.first[0] + first, row.first[1], row.first[2]}, {end - first, 1, 1}}, pass.Reach()));
  const Floats patchPixels = All(static_cast<float>(row.patch.size()));
  for (const auto& [shift, offset] : row.neighbours) {
    SumColumns(row, first - pass.patch[0], end - first + 2 * pass.patch[0], offset, columns);
    Terms* ofVector = terms;
    for (std::int64_t x = first; x < end; x += lanes, ++ofVector) {
      Floats sum = At(columns + x - first);
      for (std::int64_t column = 1; column <= 2 * pass.patch[0]; ++column) {
        sum = hn::Add(sum, At(columns + x - first + column));
      }
      const Floats level = At(row.inputs[2] + x);
      const Floats distance = hn::Div(sum, isInside ? patchPixels : SharedPixels(pass, row, x, shift));
      const auto isNear = hn::And(hn::Gt(level, All(0)), hn::Le(distance, hn::Mul(All(3), level)));
      if (const auto counts = hn::And(isNear, IsAlike(pass, row, x, offset)); !hn::AllFalse(d, counts)) {
        const Floats exponent = hn::IfThenElseZero(counts, hn::Neg(hn::Div(distance, level)));
        ofVector->Add(hn::IfThenElseZero(counts, hn::Exp(d, exponent)), offset);
      }
    }
  }
}

/// Writes a vector for each pixel of the patch. The pixel's own patch weighs as much as its best neighbour's.
void WeighPatches(const PatchRow& row, std::int64_t x, Terms& terms, float* out) {
  const Tag<float> d;
  Floats total = All(0);
  Floats greatest = All(0);
  for (std::size_t term = 0; term < terms.count; ++term) {
    total = hn::Add(total, terms.Weight(term));
    greatest = hn::Max(greatest, terms.Weight(term));
  }
  const Floats own = hn::IfThenElse(hn::Gt(greatest, All(0)), greatest, All(1));
  terms.Add(own, 0);
  total = hn::Add(total, own);

  // Several pixels of the patch at a time, since each term of one sum must wait for the one before.
  constexpr std::size_t kAtOnce = 7;
  for (std::size_t first = 0; first < row.patch.size(); first += kAtOnce) {
    const auto pixel = [&](std::size_t number) { return std::min(first + number, row.patch.size() - 1); };
    const auto from = [&](std::size_t number) { return row.inputs[4] + x + row.patch[pixel(number)]; };
    const std::array<const float*, kAtOnce> values = {from(0), from(1), from(2), from(3),
                                                      from(4), from(5), from(6)};
    const auto weigh = [&](auto... sums) HWY_ATTR {
      for (std::size_t term = 0; term < terms.count; ++term) {
        const Floats weight = terms.Weight(term);
        std::size_t number = 0;
        ((sums = hn::MulAdd(weight, At(values[number++] + terms.offsets[term]), sums)), ...);
      }
      std::size_t number = 0;
      (hn::StoreU(hn::Div(sums, total), d, out + pixel(number++) * hn::Lanes(d)), ...);
    };
    weigh(All(0), All(0), All(0), All(0), All(0), All(0), All(0));
  }
}

void FindEstimates(const PatchPass& pass, PatchRow& row, float* out) {
  constexpr std::int64_t kSpan = 8; // Of vectors, whose weights fit the first cache.
  const Tag<float> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  const auto mostTerms = static_cast<std::int64_t>(row.neighbours.size() + 1);
  row.weights.resize(kSpan * mostTerms * lanes);
  row.offsets.resize(kSpan * mostTerms);
  row.sums.resize((kSpan + 1 + row.patch.size()) * lanes + 2 * pass.patch[0]);
  const auto hasLevels = [&](std::int64_t x)
                             HWY_ATTR { return !hn::AllFalse(d, hn::Gt(At(row.inputs[2] + x), All(0))); };
  for (std::int64_t first = 0, end = 0; first < row.count; first = end) {
    const bool searches = hasLevels(first);
    std::array<Terms, kSpan> terms;
    for (std::int64_t vector = 0; vector < kSpan && end < row.count && hasLevels(end) == searches; ++vector) {
      terms[vector] = {&row.weights[vector * mostTerms * lanes], &row.offsets[vector * mostTerms]};
      end += lanes;
    }
    if (searches) {
      FindTerms(pass, row, first, end, row.sums.data(), terms.data());
    }
    for (std::int64_t x = first; x < end; x += lanes) {
      WeighPatches(row, x, terms[(x - first) / lanes], row.sums.data());
      for (std::int64_t lane = 0; lane < std::min(lanes, row.count - x); ++lane) {
        for (std::size_t pixel = 0; pixel < row.patch.size(); ++pixel) {
          *out++ = row.sums[pixel * lanes + lane];
        }
      }
    }
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(PatchRows, FindLevels, FindEstimates)
