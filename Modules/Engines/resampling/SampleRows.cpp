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

/// The lane whose word is kept at a place among those of its vector. Pairs of floats are converted as they
/// are loaded, half a vector of words at a time, and this order lets interleaving the halves take the pairs
/// apart.
template <typename Pixel, std::size_t Rows>
HWY_INLINE std::size_t LaneAt(std::size_t place) {
  const std::size_t half = DivideUp(hn::Lanes(Tag<double>()), 2);
  return std::is_same_v<Pixel, float> && Rows > 1 ? place % half * 2 + place / half : place;
}

template <typename Pixel>
HWY_INLINE Reals MixAlongX(const WordRows<Pixel>& rows, std::size_t i, Reals fraction) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<Pixel, float>) {
    const Tag<double> d;
    const hn::Rebind<float, Tag<double>> floats;
    const hn::Half<Tag<std::uint64_t>> half;
    const Reals even = hn::PromoteTo(d, hn::BitCast(floats, hn::LoadU(half, &rows[0][i])));
    const Reals odd = hn::PromoteTo(d, hn::BitCast(floats, hn::LoadU(half, &rows[0][i + hn::Lanes(half)])));
    return Mix(hn::InterleaveLower(d, even, odd), hn::InterleaveUpper(d, even, odd), fraction);
  }
#endif
  const Words first = hn::LoadU(Tag<std::uint64_t>(), &rows.front()[i]);
  const Words second =
      hn::ShiftRight<8 * sizeof(Pixel) % 64>(hn::LoadU(Tag<std::uint64_t>(), &rows.back()[i]));
  return Mix(FirstOf<Pixel>(first), FirstOf<Pixel>(second), fraction);
}

HWY_INLINE Reals IndicesAt(const Places& indices, int axis, std::size_t i) {
  return hn::LoadU(Tag<double>(), indices[axis] + i);
}

HWY_INLINE Reals IndicesAt(const Line& line, int axis, std::size_t i) {
  return hn::Add(Splat(line.start[axis]),
                 hn::Mul(hn::LoadU(Tag<double>(), line.shares + i), Splat(line.span[axis])));
}

/// Some of the indices along one axis.
struct Interval {
  double least;
  double limit;

  HWY_INLINE auto Holds(Reals index) const {
    return hn::And(hn::Ge(index, Splat(least)), hn::Lt(index, Splat(limit)));
  }
};

template <int Axes>
HWY_INLINE auto Holds(const std::array<Interval, 3>& box, const Places& indices, std::size_t i) {
  const auto along = [&](int axis) HWY_ATTR { return box[axis].Holds(IndicesAt(indices, axis, i)); };
  return hn::And(hn::And(along(0), along(1)), along(Axes - 1));
}

/// Where a run of indices falls among the pixels.
struct Cells {
  explicit Cells(const Source& source) // NOLINT(*-member-init): the rows are large, and are written first.
      : isLinear(source.sampling.interpolation == Interpolation::Linear),
        first(ToTriple(source.image.box.start)) {
    const Box& box = source.image.box;
    auto stride = static_cast<std::int64_t>(source.image.format.Bytes());
    for (int axis = 0; axis < 3; stride *= box.size[axis++]) {
      const auto last = static_cast<double>(box.End(axis) - 1);
      const bool isFlat = axis > 0 && source.bounds.size[axis] == 1; // Then a pixel is its own neighbour.
      strides[axis] = isFlat ? 0 : stride;
      inside[axis] = {static_cast<double>(source.bounds.start[axis]) - 0.5,
                      static_cast<double>(source.bounds.End(axis)) - 0.5};
      clear[axis] = isFlat     ? inside[axis]
                    : isLinear ? Interval{first[axis], last}
                               : Interval{first[axis] - 0.5, last + 0.499};
    }
  }

  std::size_t begin = 0; ///< The part of the run that is read, in whole vectors.
  std::size_t end = 0;
  std::size_t unclearCount = 0;
  std::array<std::uint8_t, kSampleRun>
      unclear; ///< Where each vector begins that has an index that is not clear.
  bool isLinear;
  Triple first;
  Extent strides; ///< In bytes.
  std::array<Interval, 3> inside;
  std::array<Interval, 3> clear; ///< Where the buffer has each pixel that will be read.
  HWY_ALIGN std::array<std::int64_t, kSampleRun> offsets; ///< Of the first of those, where they are clear.
  HWY_ALIGN std::array<std::int64_t, kSampleRun> masks;   ///< Of the clear indices, after LocateAny.
  HWY_ALIGN std::array<std::array<double, kSampleRun>, 3> fractions;
};

/// Gives the offsets of a vector of indices, and stores their fractions.
template <bool IsLinear, int Axes, typename Indices>
HWY_INLINE auto Locate(const Indices& indices, std::size_t i, const Triple& first, const Triple& strides,
                       Cells& cells) {
  Reals offsets = Splat(kWholeBits);
  for (int axis = 0; axis < Axes; ++axis) {
    const Reals index = IndicesAt(indices, axis, i);
    const Reals before = hn::Floor(hn::Add(index, Splat(IsLinear ? kFloorNudge : 0.5)));
    offsets = hn::MulAdd(hn::Sub(before, Splat(first[axis])), Splat(strides[axis]), offsets);
    if constexpr (IsLinear) {
      hn::Store(hn::Max(hn::Sub(index, before), Splat(0)), Tag<double>(), &cells.fractions[axis][i]);
    }
  }
  return hn::BitCast(Tag<std::int64_t>(), hn::Xor(offsets, Splat(kWholeBits)));
}

/// The line comes by value, so that no store can change it.
template <bool IsLinear, int Axes>
void LocateLine(const Line line, Cells& cells) {
  const Tag<std::int64_t> di;
  const Triple first = cells.first;
  const Triple strides = ToTriple(cells.strides);
  for (std::size_t i = 0, end = cells.end; i < end; i += hn::Lanes(di)) {
    hn::Store(Locate<IsLinear, Axes>(line, i, first, strides, cells), di, &cells.offsets[i]);
  }
}

/// Locates a line if both of its ends are clear, and so all between them.
bool LocateClear(const Line& line, std::size_t count, Cells& cells) {
  for (const double share : {line.shares[0], line.shares[count - 1]}) {
    for (int axis = 0; axis < 3; ++axis) {
      const double index = line.start[axis] + share * line.span[axis];
      if (!(index >= cells.clear[axis].least && index < cells.clear[axis].limit)) {
        return false;
      }
    }
  }
  cells.end = RoundUp(count, hn::Lanes(Tag<double>()));
  const bool isFlat = cells.strides[2] == 0;
  (cells.isLinear ? (isFlat ? LocateLine<true, 2> : LocateLine<true, 3>)
                  : (isFlat ? LocateLine<false, 2> : LocateLine<false, 3>))(line, cells);
  std::fill(cells.offsets.begin() + count, cells.offsets.begin() + cells.end, 0);
  return true;
}

/// Locates the part of a run that has clear indices, and gives any others there the offset 0. `isInside`
/// becomes 1 or 0.
template <bool IsLinear, int Axes>
void LocateAny(const Places indices, std::size_t count, Cells& cells, double* HWY_RESTRICT isInside) {
  const Tag<double> d;
  const Tag<std::int64_t> di;
  const std::array<Interval, 3> clear = cells.clear;
  const Triple first = cells.first;
  const Triple strides = ToTriple(cells.strides);
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t unclear = 0;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto isClear = Holds<Axes>(clear, indices, i);
    const auto mask = hn::BitCast(di, hn::VecFromMask(d, isClear));
    hn::Store(mask, di, &cells.masks[i]);
    Reals inside = Splat(1);
    if (hn::AllTrue(d, isClear)) {
      end = i + hn::Lanes(d);
    } else {
      cells.unclear[unclear++] = static_cast<std::uint8_t>(i);
      inside = hn::IfThenElseZero(Holds<Axes>(cells.inside, indices, i), inside);
      end = hn::AllFalse(d, isClear) ? end : i + hn::Lanes(d);
      begin = end > 0 ? begin : i + hn::Lanes(d);
    }
    hn::StoreU(inside, d, isInside + i);
    if (end > 0) {
      hn::Store(hn::And(mask, Locate<IsLinear, Axes>(indices, i, first, strides, cells)), di,
                &cells.offsets[i]);
    }
  }
  cells.begin = begin;
  cells.end = end;
  cells.unclearCount = unclear;
}

/// Asks for the pixels that the next rows or slices will probably read.
class Prefetcher {
public:
  explicit Prefetcher(const Source& source)
      : m_Pixels(source.image.host),
        m_Bytes(source.image.Bytes()),
        m_Ahead(source.ahead * static_cast<std::int64_t>(source.image.format.Bytes())) {}

  void After(std::int64_t offset) const {
    hwy::Prefetch(m_Pixels + std::min<std::uint64_t>(offset + m_Ahead, m_Bytes));
  }

private:
  const std::byte* m_Pixels;
  std::uint64_t m_Bytes;
  std::int64_t m_Ahead;
};

/// Fetching and mixing are loops of their own, since in one each step would wait for the last. Each value
/// comes from `Rows` rows: 1 for the nearest pixel, 2 within a single slice, or else 4. One that is not
/// finite becomes NaN, since a neighbour that has no weight may be to blame, and the result is then false.
template <typename Pixel, std::size_t Rows>
bool InterpolateAs(const Source& source, const Cells& cells, double* HWY_RESTRICT out) {
  const Tag<double> d;
  const std::size_t end = cells.end;
  constexpr std::size_t kBytes = Rows == 1 ? sizeof(Pixel) : std::min<std::size_t>(2 * sizeof(Pixel), 8);
  const std::byte* const pixels = source.image.host;
  const std::array<const std::byte*, 4> corners = {pixels, pixels + cells.strides[1],
                                                   pixels + cells.strides[2],
                                                   pixels + cells.strides[1] + cells.strides[2]};
  std::array<WordRows<Pixel>, Rows> words; // NOLINT(*-member-init)
  // These are plain loads, since gather instructions wait for each other's cache misses.
  const Prefetcher prefetcher(source);
  for (std::size_t i = cells.begin; i < end; i += hn::Lanes(d)) {
    prefetcher.After(cells.offsets[i]);
    for (std::size_t place = 0; place < hn::Lanes(d); ++place) {
      const std::int64_t offset = cells.offsets[i + LaneAt<Pixel, Rows>(place)];
      for (std::size_t row = 0; row < Rows; ++row) {
        for (std::size_t part = 0; part < (Rows == 1 ? 1 : words[row].size()); ++part) {
          hwy::UnsignedFromSize<kBytes> word = 0;
          std::memcpy(&word, corners[row] + offset + part * kBytes, kBytes);
          words[row][part][i + place] = word;
        }
      }
    }
  }

  const Reals lower = Splat(source.sampling.lower);
  const Reals upper = Splat(source.sampling.upper);
  Reals flaws = Splat(0);
  for (std::size_t i = cells.begin; i < end; i += hn::Lanes(d)) {
    Reals value = FirstOf<Pixel>(hn::LoadU(Tag<std::uint64_t>(), &words[0][0][i]));
    if constexpr (Rows > 1) {
      const auto fraction = [&](int axis) HWY_ATTR { return hn::Load(d, &cells.fractions[axis][i]); };
      const auto alongX = [&](int row) HWY_ATTR { return MixAlongX<Pixel>(words[row], i, fraction(0)); };
      value = Mix(alongX(0), alongX(1), fraction(1));
      if constexpr (Rows == 4) {
        value = Mix(value, Mix(alongX(2), alongX(3), fraction(1)), fraction(2));
      }
    }
    const Reals flaw = std::is_floating_point_v<Pixel> ? hn::Sub(value, value) : Splat(0); // 0 or NaN.
    flaws = hn::Or(flaws, flaw);
    hn::StoreU(hn::Or(hn::Min(hn::Max(value, lower), upper), flaw), d, out + i);
  }
  return hn::AllTrue(d, hn::Eq(flaws, flaws));
}

bool Interpolate(const Source& source, const Cells& cells, double* out) {
  return VisitPixelType(source.image.format.type, [&](auto zero) {
    using Pixel = decltype(zero);
    return !cells.isLinear         ? &InterpolateAs<Pixel, 1>
           : cells.strides[2] == 0 ? &InterpolateAs<Pixel, 2>
                                   : &InterpolateAs<Pixel, 4>;
  })(source, cells, out);
}

std::uint32_t Read(const Source& source, const Places& indices, std::size_t count, double* out,
                   double* isInside) {
  Cells cells(source);
  const bool isFlat = source.sampling.dimension == 2;
  (cells.isLinear ? (isFlat ? LocateAny<true, 2> : LocateAny<true, 3>)
                  : (isFlat ? LocateAny<false, 2> : LocateAny<false, 3>))(indices, count, cells, isInside);
  const bool areAllFinite = cells.begin >= cells.end || Interpolate(source, cells, out);

  const Tag<double> d;
  std::uint32_t groups = 0;
  const std::size_t vectors = areAllFinite ? cells.unclearCount : DivideUp(count, hn::Lanes(d));
  for (std::size_t vector = 0; vector < vectors; ++vector) {
    const std::size_t i = areAllFinite ? cells.unclear[vector] : vector * hn::Lanes(d);
    const Reals value = hn::LoadU(d, out + i);
    const auto isClear = hn::MaskFromVec(hn::BitCast(d, hn::Load(Tag<std::int64_t>(), &cells.masks[i])));
    const auto isDone = hn::And(isClear, hn::Eq(value, value));
    const auto isLeft = hn::AndNot(isDone, hn::Gt(hn::LoadU(d, isInside + i), Splat(0)));
    const Reals other =
        hn::IfThenElse(isLeft, Splat(std::numeric_limits<double>::quiet_NaN()), Splat(source.sampling.fill));
    hn::StoreU(hn::IfThenElse(isDone, value, other), d, out + i);
    groups |= hn::AllFalse(d, isLeft) ? 0 : 1U << i / kSampleGroup;
  }
  return groups;
}

bool ReadLine(const Source& source, const Line& line, std::size_t count, double* out) {
  Cells cells(source);
  return LocateClear(line, count, cells) && Interpolate(source, cells, out);
}

template <typename Pixel>
void CopyAs(const Source& source, const Cells& cells, std::size_t count, std::byte* bytes) {
  auto* HWY_RESTRICT out = reinterpret_cast<Pixel*>(bytes);
  const std::byte* const pixels = source.image.host;
  const auto copy = [&](std::size_t i) {
    out[i] = *reinterpret_cast<const Pixel*>(pixels + cells.offsets[i]);
  };
  const Prefetcher prefetcher(source);
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    prefetcher.After(cells.offsets[i]);
    for (std::size_t lane = 0; lane < 4; ++lane) {
      copy(i + lane);
    }
  }
  for (; i < count; ++i) {
    copy(i);
  }
  if constexpr (std::is_floating_point_v<Pixel>) {
    const auto lower = static_cast<Pixel>(source.sampling.lower);
    const auto upper = static_cast<Pixel>(source.sampling.upper);
    std::transform(out, out + count, out,
                   [=](Pixel pixel) { return std::min(std::max(pixel, lower), upper); });
  }
}

bool CopyLine(const Source& source, const Line& line, std::size_t count, std::byte* pixels) {
  Cells cells(source);
  if (!LocateClear(line, count, cells)) {
    return false;
  }
  VisitPixelType(source.image.format.type, [](auto zero) { return &CopyAs<decltype(zero)>; })(source, cells,
                                                                                              count, pixels);
  return true;
}

void Spread(const Line& line, int axes, std::size_t count, const Places& out) {
  for (int axis = 0; axis < axes; ++axis) {
    const Line own = line; // No store can change this one.
    double* const row = out[axis];
    for (std::size_t i = 0; i < count; i += hn::Lanes(Tag<double>())) {
      hn::StoreU(IndicesAt(own, axis, i), Tag<double>(), row + i);
    }
  }
}

void Lay(const IndexToPoint& toPoint, int axes, const Extent& first, std::size_t count, const Places& out) {
  const Tag<double> d;
  const Triple index = ToTriple(first);
  for (int axis = 0; axis < axes; ++axis) {
    double* const row = out[axis];
    const Triple steps = toPoint.steps[axis];
    const Reals origin = Splat(toPoint.origin[axis]);
    Reals x = hn::Iota(d, index[0]);
    for (std::size_t i = 0; i < count; i += hn::Lanes(d), x = hn::Add(x, Splat(hn::Lanes(d)))) {
      const Reals two = hn::Add(hn::Add(origin, hn::Mul(Splat(steps[0]), x)), Splat(steps[1] * index[1]));
      hn::StoreU(hn::Add(two, Splat(steps[2] * index[2])), d, row + i);
    }
  }
}

/// The compiler vectorises this loop.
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

/// The map comes by value, so that no store can change it.
template <int Axes>
void MapAs(const Affine affine, const Places points, std::size_t count, const Places out) {
  const Tag<double> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto arm = [&](int axis)
                         HWY_ATTR { return hn::Sub(IndicesAt(points, axis, i), Splat(affine.centre[axis])); };
    const Reals x = arm(0);
    const Reals y = arm(1);
    const Reals z = arm(2);
    for (int axis = 0; axis < Axes; ++axis) {
      const Triple& row = affine.matrix[axis];
      const Reals two = hn::Add(hn::Mul(Splat(row[0]), x), hn::Mul(Splat(row[1]), y));
      const Reals sum = Axes == 2 ? two : hn::Add(two, hn::Mul(Splat(row[2]), z));
      hn::StoreU(hn::Add(sum, Splat(affine.offset[axis])), d, out[axis] + i);
    }
  }
}

void Map(const Affine& affine, int axes, const Places& points, std::size_t count, const Places& out) {
  (axes == 2 ? MapAs<2> : MapAs<3>)(affine, points, count, out);
}

void MixRows(const double* before, const double* after, double fraction, std::size_t count, double* out) {
  const Tag<double> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(Mix(hn::LoadU(d, before + i), hn::LoadU(d, after + i), Splat(fraction)), d, out + i);
  }
}

void ClampRow(const double* values, double lower, double upper, std::size_t count, double* out) {
  std::transform(values, values + count, out,
                 [=](double value) { return std::min(std::max(value, lower), upper); });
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

VOXA_EXPORT_ROWS(SampleRows, Spread, Lay, Shift, Map, Read, ReadLine, CopyLine, MixRows, ClampRow,
                 KeepGreater)
