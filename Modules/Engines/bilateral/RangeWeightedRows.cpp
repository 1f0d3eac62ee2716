// Highway compiles this file once for each instruction set.

#include "Engines/bilateral/RangeWeightedRows.h"

#include <algorithm>
#include <cmath>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/bilateral/RangeWeightedRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

/// Finds the entries of the table for a vector of pixels, which takes double whatever the arithmetic.
class Entries {
public:
  using Vector = hn::Vec<Tag<double>>;

  explicit Entries(const RangeWeighted& window) : m_CutOff(window.cutOff), m_Scale(window.IndexScale()) {}

  /// -1 for a pixel that is left out. It may pass the last entry by a rounding.
  HWY_INLINE Vector operator()(Vector difference) const {
    const Tag<double> d;
    const Vector size = hn::Abs(difference);
    return hn::IfThenElse(hn::Lt(size, hn::Set(d, m_CutOff)), hn::Floor(hn::Mul(size, hn::Set(d, m_Scale))),
                          hn::Set(d, -1));
  }

private:
  double m_CutOff;
  double m_Scale;
};

/// A vector of pixels' differences from their centres, and their weights. Both are 0 for one that is left
/// out.
template <typename Work>
struct Terms {
  hn::Vec<Tag<Work>> difference;
  hn::Vec<Tag<Work>> weight;
};

/// Looks the weights up.
class TermsInDouble {
public:
  using Work = double;

  explicit TermsInDouble(const RangeWeighted& window)
      : m_Entries(window),
        m_Table(window.table.data()),
        m_Last(static_cast<double>(window.table.size() - 1)) {}

  HWY_INLINE Terms<double> operator()(const double* values, const double* centres) const {
    const Tag<double> d;
    const auto wholeBits = hn::Set(d, 0x1p52); // Adding this leaves a whole number in the low bits.
    const auto difference = hn::Sub(hn::LoadU(d, values), hn::LoadU(d, centres));
    const auto place = m_Entries(difference);
    const auto isNear = hn::Ge(place, hn::Zero(d));
    const auto entry = hn::IfThenElseZero(isNear, hn::Min(place, hn::Set(d, m_Last)));
    const auto index = hn::BitCast(Tag<std::int64_t>(), hn::Xor(hn::Add(entry, wholeBits), wholeBits));
    return {hn::IfThenElseZero(isNear, difference),
            hn::IfThenElseZero(isNear, hn::GatherIndex(d, m_Table, index))};
  }

private:
  Entries m_Entries;
  const double* m_Table;
  double m_Last;
};

#if HWY_TARGET == HWY_SCALAR
using TermsInFloat = TermsInDouble;
#else
/// Computes the weights, since gathering them is slow on some processors. They are within 3e-6 of the
/// table's, times a factor that is the same for all.
class TermsInFloat {
public:
  using Work = float;

  explicit TermsInFloat(const RangeWeighted& window)
      : m_Entries(window),
        m_Last(static_cast<float>(window.table.size() - 1)),
        m_PerSquare(static_cast<float>(-1 / std::pow(window.table.size(), 2))) {}

  HWY_INLINE Terms<float> operator()(const double* values, const double* centres) const {
    const Tag<double> halves;
    const Tag<float> d;
    const std::size_t half = hn::Lanes(halves);
    const auto low = hn::Sub(hn::LoadU(halves, values), hn::LoadU(halves, centres));
    const auto high = hn::Sub(hn::LoadU(halves, values + half), hn::LoadU(halves, centres + half));
    const auto entry = Joined(m_Entries(low), m_Entries(high));
    const auto isNear = hn::Ge(entry, hn::Zero(d));
    return {hn::IfThenElseZero(isNear, Joined(low, high)),
            hn::IfThenElseZero(isNear, Gaussian(hn::Min(entry, hn::Set(d, m_Last))))};
  }

private:
  static HWY_INLINE hn::Vec<Tag<float>> Joined(Entries::Vector low, Entries::Vector high) {
    const hn::Rebind<float, Tag<double>> half;
    return hn::Combine(Tag<float>(), hn::DemoteTo(half, high), hn::DemoteTo(half, low));
  }

  /// With s as the entry's share of the table, this is exp(1/2 - s^2) to the power of 8. The polynomial meets
  /// the exponential at Chebyshev's points between -1/2 and 1/2.
  HWY_INLINE hn::Vec<Tag<float>> Gaussian(hn::Vec<Tag<float>> entry) const {
    static_assert(RangeWeighted::kSigmas * RangeWeighted::kSigmas / 2 == 8);
    const Tag<float> d;
    const auto exponent = hn::MulAdd(hn::Mul(entry, entry), hn::Set(d, m_PerSquare), hn::Set(d, 0.5F));
    auto value = hn::Set(d, 0.0013997773F);
    for (const float coefficient :
         {0.0084205166F, 0.041665304F, 0.16665575F, 0.50000004F, 1.0000003F, 1.0F}) {
      value = hn::MulAdd(value, exponent, hn::Set(d, coefficient));
    }
    for (int squaring = 0; squaring < 3; ++squaring) {
      value = hn::Mul(value, value);
    }
    return value;
  }

  Entries m_Entries;
  float m_Last;
  float m_PerSquare;
};
#endif

/// The sums are of differences from the centre, so a flat region stays exactly flat. They go by line and then
/// by slice, so that float loses little.
template <typename TermsOf>
void AverageWith(const RangeWeighted& window, const double* const* lines, std::size_t count, double* out) {
  using Work = typename TermsOf::Work;
  const Tag<Work> d;
  const TermsOf termsOf(window);
  const auto add = [&](Terms<Work>& sums, auto weight, const Terms<Work>& part) HWY_ATTR {
    const auto factor = hn::Set(d, static_cast<Work>(weight));
    sums = {hn::MulAdd(factor, part.difference, sums.difference),
            hn::MulAdd(factor, part.weight, sums.weight)};
  };
  const auto& [alongX, alongY, alongZ] = window.weights;
  const std::vector<Work> weightsInLine(alongX.begin(), alongX.end());
  const double* const centres = lines[alongY.size() * alongZ.size() / 2] + window.radius[0];
  const Terms<Work> none = {hn::Zero(d), hn::Zero(d)};
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const double* const* line = lines;
    Terms<Work> ofWindow = none;
    for (const double sliceWeight : alongZ) {
      Terms<Work> ofSlice = none;
      for (const double lineWeight : alongY) {
        Terms<Work> ofLine = none;
        const double* values = *line++ + i;
        for (const Work weight : weightsInLine) {
          const Terms<Work> terms = termsOf(values++, centres + i);
          add(ofLine, weight, {hn::Mul(terms.weight, terms.difference), terms.weight});
        }
        add(ofSlice, lineWeight, ofLine);
      }
      add(ofWindow, sliceWeight, ofSlice);
    }
    std::array<Work, kVectorBytes / sizeof(Work)> shifts{};
    hn::StoreU(hn::Div(ofWindow.difference, ofWindow.weight), d, shifts.data());
    std::transform(centres + i, centres + i + hn::Lanes(d), shifts.begin(), out + i, std::plus<>());
  }
}

void Average(const RangeWeighted& window, const double* const* lines, std::size_t count, double* out) {
  (window.arithmetic == PixelType::Float32 ? AverageWith<TermsInFloat>
                                           : AverageWith<TermsInDouble>)(window, lines, count, out);
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(RangeWeightedRows, Average)
