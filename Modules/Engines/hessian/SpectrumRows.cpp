// Highway compiles this file once for each instruction set. spectrum.cl explains the method.

#include "Engines/hessian/SpectrumRows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/hessian/SpectrumRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include <hwy/contrib/math/math-inl.h>

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

template <typename Work>
struct Solver {
  using Vector = hn::Vec<Tag<Work>>;
  using Kind = Spectrum::Kind;

  static HWY_INLINE Vector All(double value) { return hn::Set(Tag<Work>(), static_cast<Work>(value)); }
  static HWY_INLINE Vector Square(Vector value) { return hn::Mul(value, value); }

  static HWY_INLINE Vector Dot(Vector a, Vector b, Vector c, Vector d, Vector e, Vector f) {
    return hn::MulAdd(a, b, hn::MulAdd(c, d, hn::Mul(e, f)));
  }

  static HWY_INLINE Vector InverseAbove(double least, Vector value) {
    return hn::IfThenElseZero(hn::Gt(value, All(least)), hn::Div(All(1), value));
  }

  /// Divides the entries by their largest magnitude, and returns that.
  template <typename... Entries>
  static HWY_INLINE Vector Normalise(Entries&... entries) {
    Vector largest = All(0);
    ((largest = hn::Max(largest, hn::Abs(entries))), ...);
    const Vector inverse = InverseAbove(std::numeric_limits<Work>::min(), largest);
    ((entries = hn::Mul(entries, inverse)), ...);
    return largest;
  }

  static HWY_INLINE void Solve(Vector xx, Vector xy, Vector yy, Vector& first, Vector& second) {
    const Vector scale = Normalise(xx, xy, yy);
    const Vector mean = hn::Mul(hn::Add(xx, yy), All(0.5));
    const Vector gap = hn::Sqrt(hn::MulAdd(xy, xy, Square(hn::Sub(xx, mean))));
    first = hn::Mul(hn::Sub(mean, gap), scale);
    second = hn::Mul(hn::Add(mean, gap), scale);
  }

  static HWY_INLINE void Solve(Vector xx, Vector xy, Vector xz, Vector yy, Vector yz, Vector zz,
                               Vector& first, Vector& second, Vector& third) {
    const Vector scale = Normalise(xx, xy, xz, yy, yz, zz);
    const Vector mean = hn::Mul(hn::Add(hn::Add(xx, yy), zz), All(1.0 / 3));
    xx = hn::Sub(xx, mean);
    yy = hn::Sub(yy, mean);
    zz = hn::Sub(zz, mean);
    const Vector spread = hn::Sqrt(hn::MulAdd(Dot(xx, xx, yy, yy, zz, zz), All(1.0 / 6),
                                              hn::Mul(Dot(xy, xy, xz, xz, yz, yz), All(1.0 / 3))));
    const Vector inverse = InverseAbove(1e-15, spread);
    for (Vector* entry : {&xx, &xy, &xz, &yy, &yz, &zz}) {
      *entry = hn::Mul(*entry, inverse);
    }

    const Vector determinant =
        Dot(xx, hn::MulSub(yy, zz, Square(yz)), xy, hn::MulSub(yz, xz, hn::Mul(xy, zz)), xz,
            hn::MulSub(xy, yz, hn::Mul(yy, xz)));
    const Vector size = hn::Min(hn::Abs(determinant), All(2));
    Vector root = hn::MulAdd(size, hn::MulAdd(size, All(-0.0138), All(0.1616)), All(1.7320508));
    for (int step = 0; step < (std::is_same_v<Work, float> ? 2 : 3); ++step) {
      root = hn::Div(hn::MulAdd(hn::Add(root, root), Square(root), size),
                     hn::MulSub(Square(root), All(3), All(3)));
    }
    const Vector half = hn::Mul(hn::CopySign(root, determinant), All(0.5));

    xx = hn::Add(xx, half);
    yy = hn::Add(yy, half);
    zz = hn::Add(zz, half);
    const Vector share = hn::Div(half, hn::MulSub(root, root, All(1)));
    const Vector roughSquare = hn::NegMulAdd(Square(root), All(0.75), All(3));
    const Vector a = hn::NegMulAdd(share, hn::Sub(Dot(xx, xx, xy, xy, xz, xz), roughSquare), xx);
    const Vector b = hn::NegMulAdd(share, hn::Sub(Dot(xy, xy, yy, yy, yz, yz), roughSquare), yy);
    const Vector c = hn::NegMulAdd(share, hn::Sub(Dot(xz, xz, yz, yz, zz, zz), roughSquare), zz);
    const Vector d = hn::NegMulAdd(share, Dot(xx, xy, xy, yy, xz, yz), xy);
    const Vector e = hn::NegMulAdd(share, Dot(xx, xz, xy, yz, xz, zz), xz);
    const Vector f = hn::NegMulAdd(share, Dot(xy, xz, yy, yz, yz, zz), yz);
    const Vector gap = hn::Sqrt(hn::MulAdd(Dot(a, a, b, b, c, c), All(0.5), Dot(d, d, e, e, f, f)));

    first = hn::Mul(hn::NegMulAdd(spread, hn::Add(half, gap), mean), scale);
    second = hn::Mul(hn::NegMulAdd(spread, hn::Sub(half, gap), mean), scale);
    third = hn::Mul(hn::MulAdd(spread, hn::Add(half, half), mean), scale);
  }

  static HWY_INLINE void Order(bool byMagnitude, Vector& lesser, Vector& greater) {
    const auto isSwapped = byMagnitude ? hn::Gt(hn::Abs(lesser), hn::Abs(greater)) : hn::Gt(lesser, greater);
    const Vector kept = lesser;
    lesser = hn::IfThenElse(isSwapped, greater, lesser);
    greater = hn::IfThenElse(isSwapped, kept, greater);
  }

  /// Half of minus a square, but no lower than a number whose exponential is as good as 0. So is NaN.
  static HWY_INLINE Vector Exponent(Vector square) {
    return hn::IfThenElse(hn::Lt(square, All(120)), hn::Mul(square, All(-0.5)), All(-60));
  }
  static HWY_INLINE Vector Falling(Vector square) {
    return hn::IfThenElseZero(hn::Lt(square, All(120)), hn::Exp(Tag<Work>(), Exponent(square)));
  }
  static HWY_INLINE Vector Rising(Vector square) { return hn::Abs(hn::Expm1(Tag<Work>(), Exponent(square))); }

  /// In 2-D the least is 0, and the other two are the eigenvalues.
  static HWY_INLINE Vector Objectness(const Spectrum& spectrum, Vector least, Vector middle, Vector most) {
    const int place = spectrum.objectDimension + 3 - spectrum.dimension;
    const Vector sign = All(spectrum.isBright ? 1 : -1);
    const Vector zero = All(0);
    const Vector lower = hn::Mul(hn::Abs(hn::Div(least, middle)), hn::Abs(hn::Div(least, most)));
    const Vector upper = Square(hn::Div(middle, most));
    auto isPossible = hn::Lt(hn::Mul(sign, most), zero);
    if (place < 2) {
      const bool mayBeZero = spectrum.dimension == 2;
      isPossible = hn::And(
          isPossible, mayBeZero ? hn::Le(hn::Mul(sign, middle), zero) : hn::Lt(hn::Mul(sign, middle), zero));
    }
    if (place < 1) {
      isPossible = hn::And(isPossible, hn::Le(hn::Mul(sign, least), zero));
    }
    Vector measure = spectrum.isScaled ? hn::Abs(most) : All(1);
    if (place < 2 && spectrum.alpha != 0) {
      measure = hn::Mul(
          measure, Rising(hn::Mul(place == 0 ? lower : upper, All(1 / (spectrum.alpha * spectrum.alpha)))));
    }
    if (spectrum.objectDimension > 0) {
      measure = hn::Mul(
          measure, Falling(hn::Mul(place == 1 ? lower : upper, All(1 / (spectrum.beta * spectrum.beta)))));
    }
    if (spectrum.gamma != 0) {
      const Vector inverse = All(1 / spectrum.gamma);
      const Vector a = hn::Mul(least, inverse), b = hn::Mul(middle, inverse), c = hn::Mul(most, inverse);
      measure = hn::Mul(measure, Rising(Dot(a, a, b, b, c, c)));
    }
    return hn::IfThenElse(hn::Eq(most, most), hn::IfThenElseZero(isPossible, measure), most);
  }

  static HWY_INLINE Vector Lines(const Spectrum& spectrum, Vector middle, Vector greatest) {
    const Vector width = hn::IfThenElse(hn::Gt(greatest, All(0)), All(spectrum.beta), All(spectrum.alpha));
    const Vector measure =
        hn::Mul(Falling(Square(hn::Div(greatest, hn::Mul(width, middle)))), hn::Neg(middle));
    return hn::IfThenElseZero(hn::Lt(middle, All(0)), measure);
  }

  /// Leaves the eigenvalues in the first rows.
  static void FindEigenvalues(const Spectrum& spectrum, Work* rows, std::size_t pitch, std::size_t count) {
    const Tag<Work> d;
    const bool byMagnitude = spectrum.kind == Kind::ByMagnitude || spectrum.kind == Kind::Objectness;
    const bool isFlat = spectrum.dimension == 2;
    for (Work* column = rows; column < rows + count; column += hn::Lanes(d)) {
      const auto at = [&](std::size_t row) HWY_ATTR { return hn::LoadU(d, column + row * pitch); };
      Vector first = All(0), second = first, third = first;
      if (isFlat) {
        Solve(at(0), at(1), at(2), first, second);
      } else {
        Solve(at(0), at(1), at(2), at(3), at(4), at(5), first, second, third);
        Order(byMagnitude, first, second);
        Order(byMagnitude, second, third);
      }
      Order(byMagnitude, first, second);
      hn::StoreU(first, d, column);
      hn::StoreU(second, d, column + pitch);
      hn::StoreU(third, d, column + 2 * pitch);
    }
  }

  static void Run(const Spectrum& given, Work* rows, std::size_t pitch, std::size_t count) {
    FindEigenvalues(given, rows, pitch, count);
    if (!given.GivesMeasure()) {
      return;
    }
    const Tag<Work> d;
    const std::size_t best = given.gains.size();
    // A copy, which no store can change, lets the compiler take its arithmetic out of the loop.
    const Spectrum spectrum{given.kind,     given.dimension, {},          {},
                            given.alpha,    given.beta,      given.gamma, given.objectDimension,
                            given.isBright, given.isScaled,  given.floor};
    for (Work* column = rows; column < rows + count; column += hn::Lanes(d)) {
      const auto at = [&](std::size_t row) HWY_ATTR { return hn::LoadU(d, column + row * pitch); };
      const std::size_t middle = spectrum.dimension - 2;
      const Vector measure = spectrum.kind == Kind::Lines ? Lines(spectrum, at(1), at(2))
                                                          : Objectness(spectrum, middle == 0 ? All(0) : at(0),
                                                                       at(middle), at(middle + 1));
      hn::StoreU(spectrum.floor ? hn::IfThenElse(hn::Gt(measure, at(best)), measure, at(best)) : measure, d,
                 column);
    }
  }
};

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(SpectrumRows, Solver<float>::Run, Solver<double>::Run)
