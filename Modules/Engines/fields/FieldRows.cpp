// Highway compiles this file once for each instruction set. Its plain loops are vectorised by the compiler.

#include "Engines/fields/FieldRows.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "Backends/CPU/Tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/fields/FieldRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

constexpr int kFieldRun = 256;

/// `D` is the dimension.
template <int D>
class FieldWorker {
public:
  FieldWorker(const FieldPass& pass, const Task& task) : m_Pass(pass), m_Task(task) {
    for (int axis = 0; axis < D; ++axis) {
      m_PerSpacing[axis] = static_cast<float>(pass.perSpacing[axis]);
    }
  }

  void ComputeRun(const Extent& first, int count, Lengths& lengths) const {
    const auto* const own = reinterpret_cast<const float*>(m_Task.inputs[0].At(first));
    auto* const out = reinterpret_cast<float*>(m_Task.output.At(first));
    if (m_Pass.composes) {
      Compose(own, first, count, out);
    } else {
      Mix(own, reinterpret_cast<const float*>(m_Task.inputs[1].At(first)), count, out);
    }
    if (m_Pass.hasWalls) {
      ClearWalls(first, count, out);
    }
    if (m_Task.counts.HasPixels()) {
      Measure(out, count, lengths);
    }
  }

private:
  HWY_INLINE static float LengthOf(const float* vector, const std::array<float, D>& perSpacing) {
    float square = 0;
    for (int axis = 0; axis < D; ++axis) {
      square += vector[axis] * perSpacing[axis] * (vector[axis] * perSpacing[axis]);
    }
    return std::sqrt(square);
  }

  void Mix(const float* own, const float* other, int count, float* HWY_RESTRICT out) const {
    const FieldPass pass = m_Pass; // No store can change this one.
    const std::array<float, D> perSpacing = m_PerSpacing;
    for (int i = 0; i < count; ++i) {
      const float length = LengthOf(other + i * D, perSpacing);
      const float gain = pass.ofSecond * (length > pass.longest ? pass.longest / length : 1);
      for (int axis = 0; axis < D; ++axis) {
        out[i * D + axis] = pass.ofFirst * own[i * D + axis] + gain * other[i * D + axis];
      }
    }
  }

  /// The cell that each pixel points into, and how much of it counts.
  struct Cells {
    std::array<std::array<std::int32_t, kFieldRun>, D> corners;
    std::array<std::array<float, kFieldRun>, D> fractions;
    std::array<float, kFieldRun> gains;
  };

  void Locate(const float* own, const Extent& first, int count, Cells& cells) const {
    std::fill_n(cells.gains.begin(), count, m_Pass.ofSecond);
    for (int axis = 0; axis < D; ++axis) {
      std::array<float, D> steps{};
      std::copy_n(m_Pass.toSteps[axis].begin(), D, steps.begin());
      const Box& box = m_Task.inputs[1].box;
      const auto start = static_cast<int>(first[axis] - box.start[axis]);
      const auto last = static_cast<float>(box.size[axis] - 1);
      const float lastCorner = std::max(last - 1, 0.0F);
      const int along = axis == 0 ? 1 : 0;
      for (int i = 0; i < count; ++i) {
        auto index = static_cast<float>(start + along * i);
        for (int part = 0; part < D; ++part) {
          index += steps[part] * own[i * D + part];
        }
        const float gain = index >= -0.5F ? cells.gains[i] : 0;
        cells.gains[i] = index < last + 0.5F ? gain : 0;
        index = index > 0 ? index : 0;
        index = index < last ? index : last;
        const auto corner = static_cast<std::int32_t>(index < lastCorner ? index : lastCorner);
        cells.corners[axis][i] = corner;
        cells.fractions[axis][i] = index - static_cast<float>(corner);
      }
    }
  }

  void Compose(const float* own, const Extent& first, int count, float* HWY_RESTRICT out) const {
    Cells cells; // NOLINT(*-member-init): it is large, and is written first.
    Locate(own, first, count, cells);
    const Extent& size = m_Task.inputs[1].box.size;
    const auto* const field = reinterpret_cast<const float*>(m_Task.inputs[1].host);
    const std::int64_t row = size[1] > 1 ? size[0] * D : 0;
    const std::int64_t slice = size[2] > 1 ? size[0] * size[1] * D : 0;
    const hn::CappedTag<float, 4> d;
    const auto mix = [&](auto a, auto b, float fraction)
                         HWY_ATTR { return hn::Add(a, hn::Mul(hn::Sub(b, a), hn::Set(d, fraction))); };
    // Two neighbours along x are read as their first four components and their last four.
    std::array<std::array<float, 8>, kFieldRun> pairs; // NOLINT(*-member-init)
    for (int i = 0; i < count; ++i) {
      const float* const corner = field + std::int64_t{cells.corners[0][i]} * D + cells.corners[1][i] * row +
                                  (D == 3 ? cells.corners[D - 1][i] * slice : 0);
      for (int half = 0; half < D - 1; ++half) {
        for (std::size_t lane = 0; lane < 4; lane += hn::Lanes(d)) {
          const float* const at = corner + 2 * half + lane;
          auto value = mix(hn::LoadU(d, at), hn::LoadU(d, at + row), cells.fractions[1][i]);
          if constexpr (D == 3) {
            value = mix(value,
                        mix(hn::LoadU(d, at + slice), hn::LoadU(d, at + slice + row), cells.fractions[1][i]),
                        cells.fractions[2][i]);
          }
          hn::StoreU(value, d, &pairs[i][4 * half + lane]);
        }
      }
    }
    const float ofFirst = m_Pass.ofFirst;
    for (int i = 0; i < count; ++i) {
      for (int axis = 0; axis < D; ++axis) {
        const float before = pairs[i][axis];
        const float value = before + (pairs[i][(D == 3 ? 5 : 2) + axis] - before) * cells.fractions[0][i];
        out[i * D + axis] = ofFirst * own[i * D + axis] + cells.gains[i] * value;
      }
    }
  }

  void ClearWalls(const Extent& first, int count, float* out) const {
    const Box& box = m_Task.bounds;
    for (int axis = 1; axis < D; ++axis) {
      if (first[axis] == box.start[axis] || first[axis] == box.End(axis) - 1) {
        std::fill_n(out, count * D, 0.0F);
      }
    }
    for (const std::int64_t x : {box.start[0], box.End(0) - 1}) {
      if (x >= first[0] && x < first[0] + count) {
        std::fill_n(out + (x - first[0]) * D, D, 0.0F);
      }
    }
  }

  void Measure(const float* vectors, int count, Lengths& lengths) const {
    const std::array<float, D> perSpacing = m_PerSpacing;
    std::int32_t sum = 0;
    std::uint32_t greatest = lengths.greatest;
    for (int i = 0; i < count; ++i) {
      const float length = LengthOf(vectors + i * D, perSpacing);
      const float counted = length < FieldPass::kLongestCounted ? length : FieldPass::kLongestCounted;
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and a call would be slower.
      sum += static_cast<std::int32_t>(counted * FieldPass::kWholeLength + 0.5F);
      std::uint32_t bits = 0;
      std::memcpy(&bits, &length, sizeof bits);
      greatest = std::max(greatest, bits);
    }
    lengths = {lengths.sum + sum, greatest};
  }

  const FieldPass& m_Pass;
  const Task& m_Task;
  std::array<float, D> m_PerSpacing{};
};

template <int D>
Lengths ComputeAs(const FieldPass& pass, const Task& task, const Box& piece) {
  const FieldWorker<D> worker(pass, task);
  Lengths lengths;
  ForEachRow(piece, [&](Extent first) HWY_ATTR {
    for (; first[0] < piece.End(0); first[0] += kFieldRun) {
      worker.ComputeRun(first, static_cast<int>(std::min<std::int64_t>(kFieldRun, piece.End(0) - first[0])),
                        lengths);
    }
  });
  return lengths;
}

Lengths Compute(const FieldPass& pass, const Task& task, const Box& piece) {
  return (task.output.format.components == 2 ? ComputeAs<2> : ComputeAs<3>)(pass, task, piece);
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(FieldRows, Compute)
