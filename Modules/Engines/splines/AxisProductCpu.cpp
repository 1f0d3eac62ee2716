#include "Backends/CPU/Runs.h"
#include "Engines/splines/AxisProduct.h"

namespace voxa::detail::cpu {
namespace {

template <typename Real>
class ProductWorker {
public:
  ProductWorker(const AxisProduct& product, const Task& task, const Extent& /*largestPiece*/)
      : m_Axis(product.axis), m_Matrix(*product.matrix), m_Input(task.inputs[0]), m_Output(task.output) {}

  void operator()(const Box& piece) const {
    ForEachRow(piece, [&](const Extent& first) {
      auto* const out = reinterpret_cast<Real*>(m_Output.At(first));
      m_Axis == 0 ? SumAlongRow(first, piece.size[0], out)
                  : SumRows(first, piece.size[0] * m_Output.format.components, out);
    });
  }

private:
  const Real* FirstRead(Extent pixel) const {
    pixel[m_Axis] = m_Matrix.First(pixel[m_Axis]);
    return reinterpret_cast<const Real*>(m_Input.At(pixel));
  }

  void SumAlongRow(Extent pixel, std::int64_t pixels, Real* out) const {
    const int components = m_Output.format.components;
    for (const std::int64_t end = pixel[0] + pixels; pixel[0] < end; ++pixel[0]) {
      const Real* const values = FirstRead(pixel);
      const double* const weights = m_Matrix.Row(pixel[0]);
      for (int component = 0; component < components; ++component) {
        Real sum = 0;
        for (std::int64_t tap = 0; tap < m_Matrix.width; ++tap) {
          sum +=
              weights[tap] != 0 ? static_cast<Real>(weights[tap]) * values[tap * components + component] : 0;
        }
        *out++ = sum;
      }
    }
  }

  void SumRows(const Extent& first, std::int64_t count, Real* out) const {
    const std::int64_t stride =
        m_Input.format.components * m_Input.box.size[0] * (m_Axis == 2 ? m_Input.box.size[1] : 1);
    std::fill_n(out, count, 0);
    for (std::int64_t tap = 0; tap < m_Matrix.width; ++tap) {
      if (const auto weight = static_cast<Real>(m_Matrix.Row(first[m_Axis])[tap]); weight != 0) {
        std::transform(out, out + count, FirstRead(first) + tap * stride, out,
                       [=](Real sum, Real value) { return sum + weight * value; });
      }
    }
  }

  int m_Axis;
  const BandMatrix& m_Matrix;
  const Volume& m_Input;
  const Volume& m_Output;
};

} // namespace

void Run(const AxisProduct& product, const Task& task, const Threads& threads) {
  // Neighbouring slices read the same rows, so a piece has few of those.
  const std::vector<Box> pieces =
      product.axis == 2 ? Split(task.box, {task.box.size[0], 4, 64}) : PlanPieces(task.box, threads.count);
  ForEachPieceIn<ProductWorker>(task.output.format.type, pieces, product, task, threads);
}

} // namespace voxa::detail::cpu
