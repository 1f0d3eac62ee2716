// Highway compiles this file once for each instruction set. Its plain loops are vectorised by the compiler.

#include "Engines/metrics/ParzenRows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/metrics/ParzenRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

template <typename Pixel, typename Real>
void PlaceAs(const Parzen& shared, const std::byte* fixedPixels, const std::byte* movingPixels,
             ParzenRun& run) {
  const Parzen parzen = shared; // No store can change this one.
  const auto* const fixed = reinterpret_cast<const Pixel*>(fixedPixels);
  const auto* const moving = reinterpret_cast<const Pixel*>(movingPixels);
  const auto bins = static_cast<std::int32_t>(parzen.bins);
  const double perWidth = 1 / parzen.movingWidth;
  const auto binAt = [last = bins - 3.0](double place) HWY_ATTR {
    const double raised = place > 2 ? place : 2;
    return static_cast<std::int32_t>(raised < last ? raised : last);
  };
  for (std::int64_t i = 0, count = run.count; i < count; ++i) {
    const Real row = static_cast<Real>(fixed[i]) / static_cast<Real>(parzen.fixedWidth) -
                     static_cast<Real>(parzen.fixedOffset);
    const double value = moving[i];
    const double place = value * perWidth - parzen.movingOffset;
    const std::int32_t bin = binAt(place);
    const double ifUsed = value >= parzen.least ? (value <= parzen.greatest ? row * 0 : 1) : 1;
    const double cell = binAt(row) * bins + bin - 1;
    run.cells[i] = static_cast<std::int32_t>(ifUsed == 0 ? cell : -1);
    run.fractions[i] = place - bin;
  }
}

void Place(const Parzen& parzen, PixelType type, const std::byte* fixed, const std::byte* moving,
           ParzenRun& run) {
  const auto place = type == PixelType::Float32
                         ? (parzen.isInFloat ? PlaceAs<float, float> : PlaceAs<float, double>)
                         : (parzen.isInFloat ? PlaceAs<double, float> : PlaceAs<double, double>);
  place(parzen, fixed, moving, run);
}

/// The four shares are polynomials of the fraction. Each row has one power's coefficients.
constexpr std::array<std::array<double, 4>, 4> kShares = {
    {{-1 / 6.0, 0.5, -0.5, 1 / 6.0}, {0.5, -1, 0.5, 0}, {-0.5, 0, 0.5, 0}, {1 / 6.0, 4 / 6.0, 1 / 6.0, 0}}};

template <int Dimension>
void AddAs(const ParzenRun& run, const float* gradients, const float* arms, double* HWY_RESTRICT table) {
  constexpr int kMoments = Dimension * (Dimension + 1);
  const hn::CappedTag<double, 4> d;
  for (std::int64_t i = 0; i < run.count; ++i) {
    if (run.cells[i] < 0) {
      continue;
    }
    double* const row = table + std::int64_t{run.cells[i]} * (kMoments + 1);
    const auto t = hn::Set(d, run.fractions[i]);
    std::array<double, 4> shares; // NOLINT(*-member-init): it is written first.
    for (std::size_t tap = 0; tap < 4; tap += hn::Lanes(d)) {
      auto share = hn::LoadU(d, &kShares[0][tap]);
      for (int power = 1; power < 4; ++power) {
        share = hn::Add(hn::Mul(share, t), hn::LoadU(d, &kShares[power][tap]));
      }
      if constexpr (Dimension == 0) {
        hn::StoreU(hn::Add(share, hn::LoadU(d, row + tap)), d, row + tap);
      } else {
        hn::StoreU(share, d, &shares[tap]);
      }
    }
    if constexpr (Dimension > 0) {
      std::array<double, Dimension + 1> arm = {1};
      std::copy_n(arms + i * Dimension, Dimension, arm.begin() + 1);
      const std::array<double, 4> slopes = run.SlopesAt(i);
      for (int tap = 0; tap < 4; ++tap) {
        double* const cell = row + tap * (kMoments + 1);
        for (int axis = 0; axis < Dimension; ++axis) {
          const double force = slopes[tap] * gradients[i * Dimension + axis];
          for (int part = 0; part <= Dimension; ++part) {
            cell[axis * (Dimension + 1) + part] += force * arm[part];
          }
        }
        cell[kMoments] += shares[tap];
      }
    }
  }
}

void Add(const ParzenRun& run, int dimension, const float* gradients, const float* arms, double* table) {
  (dimension == 0 ? AddAs<0> : dimension == 2 ? AddAs<2> : AddAs<3>)(run, gradients, arms, table);
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(ParzenRows, Place, Add)
