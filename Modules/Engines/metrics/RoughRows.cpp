// Highway compiles this file once for each instruction set. Its plain loops are vectorised by the compiler.

#include "Engines/metrics/RoughRows.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "Backends/CPU/Tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/metrics/RoughRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

constexpr int kRoughRun = 256;

/// `D` is the dimension.
template <int D>
class RoughWorker { // NOLINT(*-member-init): its rows are large, and are written first.
public:
  RoughWorker(const Probe& probe, const Task& task) : m_Probe(probe), m_Task(task) {} // NOLINT(*-member-init)

  void ComputeRun(const Extent& first, int count) {
    m_Count = count;
    FindIndices(first);
    std::array<const float*, 3> results{};
    if (m_Probe.givesValues) {
      Read({}, static_cast<float>(m_Probe.fill), m_Results[0]);
      results[0] = m_Results[0].data();
    } else {
      Rows<double>().load(m_Task.inputs[0].At(first), m_Task.inputs[0].format.type, count, 1,
                          m_Weights.data());
      for (int axis = 0; axis < D; ++axis) {
        FindSlopes(axis, m_Results[axis]);
        results[axis] = m_Results[axis].data();
      }
    }
    Rows<float>().store(results.data(), count, m_Task.output.format, m_Task.output.At(first));
  }

private:
  using Row = std::array<float, kRoughRun + 16>;

  /// Within the image's buffer.
  void FindIndices(const Extent& first) {
    const Affine turn{m_Probe.toImage.matrix};
    const auto stepsOf = [&](const Triple& vector)
                             HWY_ATTR { return Affine{m_Probe.toIndex.matrix}(turn(vector)); };
    const Matrix& steps = m_Probe.toPoint.steps;
    const Triple start = m_Probe.toIndex(m_Probe.toImage(m_Probe.toPoint(ToTriple(first))));
    const Triple along = stepsOf({steps[0][0], steps[1][0], steps[2][0]});
    const Matrix ofField = {stepsOf({1, 0, 0}), stepsOf({0, 1, 0}), stepsOf({0, 0, 1})};
    std::array<float, D> origin{};
    std::array<std::array<float, D + 1>, D> gains{};
    for (int axis = 0; axis < D; ++axis) {
      origin[axis] = static_cast<float>(start[axis] - static_cast<double>(m_Task.inputs[1].box.start[axis]));
      gains[axis][D] = static_cast<float>(along[axis]);
      for (int part = 0; part < D; ++part) {
        gains[axis][part] = static_cast<float>(ofField[part][axis]);
      }
    }
    if (m_Task.inputs.size() > 2) {
      SplitField(reinterpret_cast<const float*>(m_Task.inputs[2].At(first)));
    }
    for (int i = 0, count = m_Count; i < count; ++i) {
      for (int axis = 0; axis < D; ++axis) {
        float shift = gains[axis][D] * static_cast<float>(i);
        for (int part = 0; part < D; ++part) {
          shift += gains[axis][part] * m_Field[part][i];
        }
        m_Indices[axis][i] = origin[axis] + shift;
      }
    }
  }

  /// The compiler's own shuffles for this take as long as all the rest.
  void SplitField(const float* field) {
    const hn::ScalableTag<float> tag;
    const auto lanes = static_cast<int>(hn::Lanes(tag));
    int i = 0;
    for (; D == 3 && i + lanes <= m_Count; i += lanes) {
      auto x = hn::Zero(tag);
      auto y = x;
      auto z = x;
      hn::LoadInterleaved3(tag, field + i * D, x, y, z);
      hn::StoreU(x, tag, &m_Field[0][i]);
      hn::StoreU(y, tag, &m_Field[1][i]);
      hn::StoreU(z, tag, &m_Field[D - 1][i]);
    }
    for (; i < m_Count; ++i) {
      for (int part = 0; part < D; ++part) {
        m_Field[part][i] = field[i * D + part];
      }
    }
  }

  /// At the indices plus a shift. Locating, fetching and mixing are loops of their own, as in SampleRows.cpp.
  void Read(const std::array<float, D>& shift, float fill, Row& out) {
    const int count = m_Count;
    const Extent& size = m_Task.inputs[1].box.size;
    const std::array<std::int32_t, 3> strides = {1, static_cast<std::int32_t>(size[0]),
                                                 static_cast<std::int32_t>(size[0] * size[1])};
    std::array<float, D> lasts{};
    std::transform(size.begin(), size.begin() + D, lasts.begin(),
                   [](std::int64_t length) { return length - 1; });
    for (int i = 0; i < count; ++i) {
      std::int32_t offset = 0;
      float isInside = 1;
      for (int axis = 0; axis < D; ++axis) {
        float index = m_Indices[axis][i] + shift[axis];
        isInside = index >= -0.5F ? isInside : 0;
        isInside = index < lasts[axis] + 0.5F ? isInside : 0;
        index = index > 0 ? index : 0;
        index = index < lasts[axis] ? index : lasts[axis];
        const auto corner = static_cast<std::int32_t>(index < lasts[axis] - 1 ? index : lasts[axis] - 1);
        m_Fractions[axis][i] = index - static_cast<float>(corner);
        offset += corner * strides[axis];
      }
      m_Offsets[i] = offset;
      m_IsInside[i] = isInside;
    }

    const auto* const pixels = reinterpret_cast<const float*>(m_Task.inputs[1].host);
    for (int i = 0; i < count; ++i) {
      const float* const corner = pixels + m_Offsets[i];
      for (int row = 0; row < 2 * (D - 1); ++row) {
        std::memcpy(&m_Pairs[row][2 * i], corner + row % 2 * strides[1] + row / 2 * strides[2],
                    2 * sizeof(float));
      }
    }

    const auto mix = [](float a, float b, float fraction) HWY_ATTR { return a + (b - a) * fraction; };
    float* HWY_RESTRICT const values = out.data();
    for (int i = 0; i < count; ++i) {
      const auto alongX = [&](int row) HWY_ATTR {
        return mix(m_Pairs[row][2 * i], m_Pairs[row][2 * i + 1], m_Fractions[0][i]);
      };
      float value = mix(alongX(0), alongX(1), m_Fractions[1][i]);
      if constexpr (D == 3) {
        value = mix(value, mix(alongX(2), alongX(3), m_Fractions[1][i]), m_Fractions[2][i]);
      }
      values[i] = value;
    }
    for (int i = 0; i < count; ++i) {
      const float value = values[i];
      values[i] = m_IsInside[i] != 0 ? value : fill;
    }
  }

  void FindSlopes(int axis, Row& out) {
    for (const double side : {-0.5, 0.5}) {
      std::array<float, D> shift{};
      for (int row = 0; row < D; ++row) {
        shift[row] = static_cast<float>(side * m_Probe.spacing[axis] * m_Probe.toIndex.matrix[row][axis]);
      }
      Read(shift, NAN, side < 0 ? m_Before : out);
    }
    const double gain = m_Probe.gains[axis] / m_Probe.spacing[axis];
    const double ofWeight = m_Probe.isWeighted ? gain : 0;
    const double besides = m_Probe.isWeighted ? 0 : gain;
    for (int i = 0, count = m_Count; i < count; ++i) {
      const auto slope = static_cast<float>((out[i] - m_Before[i]) * (m_Weights[i] * ofWeight + besides));
      out[i] = std::abs(slope) <= std::numeric_limits<float>::max() ? slope : 0;
    }
  }

  const Probe& m_Probe;
  const Task& m_Task;
  int m_Count = 0;
  std::array<Row, D> m_Field{};
  std::array<Row, D> m_Indices;
  std::array<Row, D> m_Fractions;
  std::array<Row, D> m_Results{};
  Row m_IsInside;
  Row m_Before;
  std::array<std::int32_t, kRoughRun> m_Offsets;
  std::array<std::array<float, std::size_t{2} * kRoughRun + 16>, 4> m_Pairs; ///< Of neighbours along x.
  std::array<double, kRoughRun + 8> m_Weights;
};

template <int D>
void ComputeAs(const Probe& probe, const Task& task, const Box& piece) {
  RoughWorker<D> worker(probe, task);
  ForEachRow(piece, [&](Extent first) HWY_ATTR {
    for (; first[0] < piece.End(0); first[0] += kRoughRun) {
      worker.ComputeRun(first, static_cast<int>(std::min<std::int64_t>(kRoughRun, piece.End(0) - first[0])));
    }
  });
}

void Compute(const Probe& probe, const Task& task, const Box& piece) {
  (probe.dimension == 2 ? ComputeAs<2> : ComputeAs<3>)(probe, task, piece);
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(RoughRows, Compute)
