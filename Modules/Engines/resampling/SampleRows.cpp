// Highway compiles this file once for each instruction set.

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "Engines/resampling/SampleRows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/resampling/SampleRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

using Reals = hn::Vec<Tag<double>>;
using Words = hn::Vec<Tag<std::uint64_t>>;

/// Added to a whole number that is not negative, it leaves that number in the low bits of the sum.
constexpr double kWholeBits = 0x1p52;

HWY_INLINE Reals Splat(double value) {
  return hn::Set(Tag<double>(), value);
}

/// The pixel in the low bits of each word.
template <typename Pixel>
HWY_INLINE Reals FirstOf(Words words) {
  const Tag<double> d;
  const Tag<std::uint64_t> du;
  if constexpr (std::is_same_v<Pixel, double>) {
    return hn::BitCast(d, words);
  } else if constexpr (std::is_same_v<Pixel, float>) {
    const auto halves = hn::TruncateTo(hn::Rebind<std::uint32_t, Tag<double>>(), words);
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<float, Tag<double>>(), halves));
  } else {
    const Reals bias = Splat(kWholeBits - std::numeric_limits<Pixel>::lowest());
    const Words bits = hn::And(words, hn::Set(du, std::numeric_limits<std::make_unsigned_t<Pixel>>::max()));
    return hn::Sub(hn::Xor(hn::BitCast(d, bits), bias), bias);
  }
}

HWY_INLINE Reals Mix(Reals a, Reals b, Reals fraction) {
  return hn::Add(a, hn::Mul(hn::Sub(b, a), fraction));
}

/// Each word holds two neighbours along x, or one if they are double.
template <typename Pixel>
using WordRows = std::array<std::array<std::uint64_t, kSampleRun>, std::is_same_v<Pixel, double> ? 2 : 1>;

template <typename Pixel>
HWY_INLINE Reals MixAlongX(const WordRows<Pixel>& rows, std::size_t i, Reals fraction) {
  const Words first = hn::LoadU(Tag<std::uint64_t>(), &rows.front()[i]);
  const Words second =
      hn::ShiftRight<8 * sizeof(Pixel) % 64>(hn::LoadU(Tag<std::uint64_t>(), &rows.back()[i]));
  return Mix(FirstOf<Pixel>(first), FirstOf<Pixel>(second), fraction);
}

/// Some of the indices along one axis.
struct Interval {
  double least;
  double limit;

  HWY_INLINE auto Holds(Reals index) const {
    return hn::And(hn::Ge(index, Splat(least)), hn::Lt(index, Splat(limit)));
  }
};

HWY_INLINE auto Holds(const std::array<Interval, 3>& box, Reals x, Reals y, Reals z) {
  return hn::And(hn::And(box[0].Holds(x), box[1].Holds(y)), box[2].Holds(z));
}

/// Where a run of indices falls among the pixels.
struct Cells {
  std::array<std::int64_t, 3> strides;                    ///< In bytes.
  HWY_ALIGN std::array<std::int64_t, kSampleRun> offsets; ///< Of the first pixel to read; 0 if there is none.
  HWY_ALIGN std::array<std::array<double, kSampleRun>, 3> fractions;
};

/// `isClear` becomes 1 where the buffer has each pixel that will be read, and else 0.
template <bool IsLinear>
void Locate(const Source& source, const Places& indices, std::size_t count, Cells& cells,
            double* HWY_RESTRICT isInside, double* HWY_RESTRICT isClear) {
  const Tag<double> d;
  const Box& box = source.image.box;
  const Triple first = ToTriple(box.start);
  std::array<Interval, 3> inside{};
  std::array<Interval, 3> clear{};
  auto stride = static_cast<std::int64_t>(source.image.format.Bytes());
  for (int axis = 0; axis < 3; stride *= box.size[axis++]) {
    const auto last = static_cast<double>(box.End(axis) - 1);
    const bool isFlat = axis > 0 && source.bounds.size[axis] == 1; // Then a pixel is its own neighbour.
    cells.strides[axis] = isFlat ? 0 : stride;
    inside[axis] = {static_cast<double>(source.bounds.start[axis]) - 0.5,
                    static_cast<double>(source.bounds.End(axis)) - 0.5};
    clear[axis] = isFlat     ? inside[axis]
                  : IsLinear ? Interval{first[axis], last}
                             : Interval{first[axis] - 0.5, last + 0.499};
  }
  const Triple strides = ToTriple(cells.strides);
  const Places rows = indices;

  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    Reals offsets = Splat(0);
    const auto locate = [&](int axis) HWY_ATTR {
      const Reals index = hn::LoadU(d, rows[axis] + i);
      const Reals before = hn::Floor(hn::Add(index, Splat(IsLinear ? kFloorNudge : 0.5)));
      offsets = hn::MulAdd(hn::Sub(before, Splat(first[axis])), Splat(strides[axis]), offsets);
      if constexpr (IsLinear) {
        hn::Store(hn::Max(hn::Sub(index, before), Splat(0)), d, &cells.fractions[axis][i]);
      }
      return index;
    };
    const Reals x = locate(0);
    const Reals y = locate(1);
    const Reals z = locate(2);
    const auto canRead = Holds(clear, x, y, z);
    const Reals whole = hn::Xor(hn::Add(offsets, Splat(kWholeBits)), Splat(kWholeBits));
    hn::Store(hn::BitCast(Tag<std::int64_t>(), hn::IfThenElseZero(canRead, whole)), Tag<std::int64_t>(),
              &cells.offsets[i]);
    hn::StoreU(hn::IfThenElseZero(canRead, Splat(1)), d, isClear + i);
    hn::StoreU(hn::AllTrue(d, canRead) ? Splat(1) : hn::IfThenElseZero(Holds(inside, x, y, z), Splat(1)), d,
               isInside + i);
  }
}

/// A vector's worth of pixels. These are plain loads, since gather instructions wait for each other's cache
/// misses.
template <typename Pixel, std::size_t Rows>
HWY_INLINE void Fetch(const std::byte* pixels, const Cells& cells, std::size_t first,
                      std::array<WordRows<Pixel>, Rows>& words) {
  constexpr std::size_t kBytes = Rows == 1 ? sizeof(Pixel) : std::min<std::size_t>(2 * sizeof(Pixel), 8);
  const std::array<const std::byte*, 4> corners = {pixels, pixels + cells.strides[1],
                                                   pixels + cells.strides[2],
                                                   pixels + cells.strides[1] + cells.strides[2]};
  for (std::size_t row = 0; row < Rows; ++row) {
    for (std::size_t part = 0; part < (Rows == 1 ? 1 : words[row].size()); ++part) {
      for (std::size_t lane = 0; lane < hn::Lanes(Tag<double>()); ++lane) {
        hwy::UnsignedFromSize<kBytes> word = 0;
        std::memcpy(&word, corners[row] + cells.offsets[first + lane] + part * kBytes, kBytes);
        words[row][part][first + lane] = word;
      }
    }
  }
}

/// Locating, fetching and mixing are loops of their own, since in one each step would wait for the last. Each
/// value comes from `Rows` rows: 1 for the nearest pixel, 2 within a single slice, or else 4.
template <typename Pixel, std::size_t Rows>
std::uint32_t ReadAs(const Source& source, const Places& indices, std::size_t count, double* HWY_RESTRICT out,
                     double* HWY_RESTRICT isInside) {
  constexpr bool kIsLinear = Rows > 1;
  const Tag<double> d;
  Cells cells;                             // NOLINT(*-member-init): it is large, and is written first.
  std::array<WordRows<Pixel>, Rows> words; // NOLINT(*-member-init)
  Locate<kIsLinear>(source, indices, count, cells, isInside, out);
  const auto isClear = [&](std::size_t i) HWY_ATTR { return hn::Gt(hn::LoadU(d, out + i), Splat(0)); };

  const std::byte* pixels = source.image.host;
  const auto bytes = static_cast<std::uint64_t>(source.image.Bytes());
  const std::int64_t ahead = source.ahead * std::int64_t{sizeof(Pixel)};
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    if (!hn::AllFalse(d, isClear(i))) {
      hwy::Prefetch(pixels + std::min<std::uint64_t>(cells.offsets[i] + ahead, bytes));
      Fetch<Pixel>(pixels, cells, i, words);
    }
  }

  const Reals lower = Splat(source.sampling.lower);
  const Reals upper = Splat(source.sampling.upper);
  const Reals fill = Splat(source.sampling.fill);
  std::uint32_t groups = 0;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    auto isDone = isClear(i);
    Reals value = fill;
    if (!hn::AllFalse(d, isDone)) {
      if constexpr (kIsLinear) {
        const auto fraction = [&](int axis) HWY_ATTR { return hn::Load(d, &cells.fractions[axis][i]); };
        const auto alongX = [&](int row) HWY_ATTR { return MixAlongX<Pixel>(words[row], i, fraction(0)); };
        value = Mix(alongX(0), alongX(1), fraction(1));
        if constexpr (Rows == 4) {
          value = Mix(value, Mix(alongX(2), alongX(3), fraction(1)), fraction(2));
        }
      } else {
        value = FirstOf<Pixel>(hn::LoadU(Tag<std::uint64_t>(), &words[0][0][i]));
      }
      if constexpr (std::is_floating_point_v<Pixel>) { // A neighbour that has no weight may be to blame.
        isDone = hn::And(isDone, hn::Le(hn::Abs(value), Splat(std::numeric_limits<double>::max())));
      }
      value = hn::Min(hn::Max(value, lower), upper);
    }
    if (!hn::AllTrue(d, isDone)) {
      const auto isLeft = hn::AndNot(isDone, hn::Gt(hn::LoadU(d, isInside + i), Splat(0)));
      value = hn::IfThenElse(isDone, value,
                             hn::IfThenElse(isLeft, Splat(std::numeric_limits<double>::quiet_NaN()), fill));
      groups |= hn::AllFalse(d, isLeft) ? 0 : 1U << i / kSampleGroup;
    }
    hn::StoreU(value, d, out + i);
  }
  return groups;
}

std::uint32_t Read(const Source& source, const Places& indices, std::size_t count, double* out,
                   double* isInside) {
  const bool isLinear = source.sampling.interpolation == Interpolation::Linear;
  return VisitPixelType(source.image.format.type, [&](auto zero) {
    using Pixel = decltype(zero);
    return !isLinear ? &ReadAs<Pixel, 1> : source.bounds.size[2] == 1 ? &ReadAs<Pixel, 2> : &ReadAs<Pixel, 4>;
  })(source, indices, count, out, isInside);
}

// The plain loops below are vectorised by the compiler.

void Spread(const Triple& start, const Triple& span, const double* shares, std::size_t count,
            const Places& out) {
  for (int axis = 0; axis < 3; ++axis) {
    double* HWY_RESTRICT row = out[axis];
    const double from = start[axis];
    const double along = span[axis];
    for (std::size_t i = 0; i < count; ++i) {
      row[i] = from + shares[i] * along;
    }
  }
}

void Lay(const IndexToPoint& toPoint, const Extent& first, std::size_t count, const Places& out) {
  const Triple index = ToTriple(first);
  for (int axis = 0; axis < 3; ++axis) {
    double* HWY_RESTRICT row = out[axis];
    const Triple steps = toPoint.steps[axis];
    const double origin = toPoint.origin[axis];
    for (int i = 0; i < static_cast<int>(count); ++i) {
      row[i] = origin + steps[0] * (index[0] + i) + steps[1] * index[1] + steps[2] * index[2];
    }
  }
}

template <typename Real, int Components>
void ShiftBy(const std::byte* pixels, std::size_t count, double* HWY_RESTRICT x, double* HWY_RESTRICT y,
             double* HWY_RESTRICT z) {
  const auto* values = reinterpret_cast<const Real*>(pixels);
  for (std::size_t i = 0; i < count; ++i) {
    x[i] += values[i * Components];
    y[i] += values[i * Components + 1];
    if constexpr (Components == 3) {
      z[i] += values[i * Components + 2];
    }
  }
}

void Shift(const std::byte* pixels, PixelFormat format, std::size_t count, const Places& points) {
  const bool isFlat = format.components == 2;
  const auto shift = format.type == PixelType::Float32 ? (isFlat ? ShiftBy<float, 2> : ShiftBy<float, 3>)
                                                       : (isFlat ? ShiftBy<double, 2> : ShiftBy<double, 3>);
  shift(pixels, count, points[0], points[1], points[2]);
}

void Map(const Affine& shared, const Places& points, std::size_t count, const Places& out) {
  const Tag<double> d;
  const Affine affine = shared; // No store can change this one.
  const auto [fromX, fromY, fromZ] = points;
  const Places to = out;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Reals x = hn::Sub(hn::LoadU(d, fromX + i), Splat(affine.centre[0]));
    const Reals y = hn::Sub(hn::LoadU(d, fromY + i), Splat(affine.centre[1]));
    const Reals z = hn::Sub(hn::LoadU(d, fromZ + i), Splat(affine.centre[2]));
    for (int axis = 0; axis < 3; ++axis) {
      const Triple& row = affine.matrix[axis];
      const Reals two = hn::Add(hn::Mul(Splat(row[0]), x), hn::Mul(Splat(row[1]), y));
      const Reals three = hn::Add(two, hn::Mul(Splat(row[2]), z));
      hn::StoreU(hn::Add(three, Splat(affine.offset[axis])), d, to[axis] + i);
    }
  }
}

void KeepGreater(const double* values, double number, std::size_t count, double* best, double* chosen) {
  const Tag<double> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values + i);
    const auto before = hn::LoadU(d, best + i);
    const auto wins = hn::AndNot(hn::Le(value, before), hn::Eq(before, before));
    hn::StoreU(hn::IfThenElse(wins, value, before), d, best + i);
    hn::StoreU(hn::IfThenElse(wins, hn::Set(d, number), hn::LoadU(d, chosen + i)), d, chosen + i);
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(SampleRows, Spread, Lay, Shift, Map, Read, KeepGreater)
