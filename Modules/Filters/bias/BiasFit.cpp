#include "Filters/bias/BiasFit.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "Engines/splines/BiasPass.h"
#include "Filters/bias/Sharpening.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {
namespace {

constexpr PixelFormat kFloats{PixelType::Float32};

ControlPoints ZeroLattice(const Extent& size) {
  return {size, std::vector<float>(Box{{}, size}.Pixels())};
}

class BiasFit {
public:
  BiasFit(Workspace& workspace, const BiasSamples& samples, ControlPoints lattice)
      : m_Workspace(workspace),
        m_Samples(samples),
        m_Across(samples.dimension - 1),
        m_Lattice(std::move(lattice)),
        m_Applied(ZeroLattice(m_Lattice.size)) {
    if (samples.repeatsQuirks) {
      workspace.Show(m_Samples.logarithm);
      const auto* values = reinterpret_cast<const float*>(m_Samples.logarithm.host.host);
      m_FirstCounted = std::find_if(values, values + m_Samples.logarithm.host.box.Pixels(),
                                    [](float value) { return !std::isnan(value); }) -
                       values;
    }
  }

  const ControlPoints& Lattice() const { return m_Lattice; }

  /// Whether there is no histogram to sharpen.
  bool IsFlat() const { return !(m_Greatest > m_Least); }

  void BeginLevel(bool refines) {
    if (refines) {
      m_Lattice = Refined(m_Lattice, m_Samples.orders);
      m_Applied = Refined(m_Applied, m_Samples.orders);
    }
    AxisMatrices squares;
    for (int axis = 0; axis <= m_Across; ++axis) {
      const std::int64_t points = m_Lattice.size[axis];
      m_Bases[axis] = std::make_shared<BandMatrix>(
          SplineBasis(m_Samples.axes[axis], static_cast<int>(m_Samples.orders[axis]), points));
      squares[axis] = std::make_shared<BandMatrix>(FittingWeights(*m_Bases[axis], points, false));
      m_Fits[axis] = std::make_shared<BandMatrix>(FittingWeights(*m_Bases[axis], points, true));
    }
    const std::vector<Array> images = WithConfidence({m_Samples.logarithm});
    Graph graph = GraphOf(images);
    Formula formula = FormulaIn(PixelType::Float32);
    const Formula::Term counts = formula.IsFinite(kPixel);
    const Formula::Term weight = m_Samples.confidence ? formula.Pixel(1) : counts;
    const Formula::Term result = formula.Select(counts, weight, formula.Constant(0));
    graph.Add(Expression{formula, result}, graph.inputs, kFloats);
    m_Weights = SumOntoLattice(graph, squares, images);
    Apply(m_Applied, true);
  }

  /// Gives the coefficient of variation of the field's change.
  float Iterate(const N4Settings& settings) {
    // Stock drops the greatest pixels if rounding puts them beyond the last bin.
    const float room = m_Samples.repeatsQuirks ? 1 : 1.000001F;
    BiasPass pass = Pass(BiasPass::Kind::Histogram);
    pass.bins = settings.bins;
    pass.least = m_Least;
    pass.binWidth = (m_Greatest - m_Least) / static_cast<float>(settings.bins - 1) * room;
    pass.expected = m_Sharpener.ExpectedValues(Histogram(pass), pass.least, pass.binWidth, settings);
    pass.kind = BiasPass::Kind::Residual;

    const std::vector<Array> images = WithConfidence({m_Samples.logarithm, m_Layers});
    Graph graph = GraphOf(images);
    graph.Add(pass, graph.inputs, kFloats);
    const std::vector<double> residuals = SumOntoLattice(graph, m_Fits, images);
    for (std::size_t point = 0; point < residuals.size(); ++point) {
      const auto change = static_cast<float>(residuals[point] / m_Weights[point]);
      m_Lattice.values[point] += m_Weights[point] > 0.1 * FLT_EPSILON && std::isfinite(change) ? change : 0;
    }
    return Apply(m_Lattice, false);
  }

private:
  BiasPass Pass(BiasPass::Kind kind) const { return {kind, m_Across, m_Bases[m_Across]}; }

  std::vector<Array> WithConfidence(std::vector<Array> images) const {
    if (m_Samples.confidence) {
      images.push_back(*m_Samples.confidence);
    }
    return images;
  }

  /// The slowest axis comes first, so that the one large sum is of whole rows.
  std::vector<double> SumOntoLattice(Graph& graph, const AxisMatrices& weights,
                                     const std::vector<Array>& images) {
    const std::vector<int> axes = FirstAxes(m_Samples.dimension);
    AddProducts(graph, graph.Last(), weights, {axes.rbegin(), axes.rend()});
    return m_Workspace.Read(m_Workspace.Step(graph, images)[0]);
  }

  std::vector<double> Histogram(const BiasPass& pass) {
    const std::vector<Array> images = {m_Samples.logarithm, m_Layers};
    Graph graph = GraphOf(images);
    graph.Add(pass, {0, 1}, kFloats);
    graph.AddCounts(pass.bins);
    const std::vector<double> halves = m_Workspace.Read(m_Workspace.Step(graph, images)[1]);
    std::vector<double> histogram(pass.bins);
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
      histogram[bin] = (halves[2 * bin] + 0x1p32 * halves[2 * bin + 1]) / BiasPass::kWholeCount;
    }
    return histogram;
  }

  /// Makes this the field that is taken off the image, finds the range that it leaves, and measures the
  /// change.
  float Apply(const ControlPoints& lattice, bool beginsLevel) {
    m_Applied = lattice;
    std::vector<Array> inputs = {m_Samples.logarithm, ImageOf(lattice)};
    if (!beginsLevel) {
      inputs.push_back(m_Layers);
    }
    Graph graph = GraphOf(inputs);
    const Value layers = AddProducts(graph, 1, m_Bases, FirstAxes(m_Across));
    BiasPass pass = Pass(BiasPass::Kind::Range);
    pass.skipped = m_Samples.repeatsQuirks ? FirstFall() : 0;
    graph.Add(pass, {0, layers, beginsLevel ? layers : 2}, {PixelType::Float32, 4});
    graph.outputs.push_back(layers);
    const std::vector<Array> results = m_Workspace.Step(graph, inputs);
    m_Layers = results[1];

    const std::vector<double> blocks = m_Workspace.Read(results[0]);
    m_Least = FLT_MAX;
    m_Greatest = -FLT_MAX;
    double sum = 0;
    double squares = 0;
    for (std::size_t block = 0; block < blocks.size(); block += 4) {
      m_Least = std::min(m_Least, static_cast<float>(blocks[block]));
      m_Greatest = std::max(m_Greatest, static_cast<float>(blocks[block + 1]));
      sum += blocks[block + 2];
      squares += blocks[block + 3];
    }
    const auto count = static_cast<double>(m_Samples.count);
    return static_cast<float>(std::sqrt(std::max(squares - sum * sum / count, 0.0) / (count - 1)) /
                              (1 + sum / count));
  }

  /// Stock does not try a pixel as the least if it is the greatest so far. That only matters up to the first
  /// pixel that is not, whose place this gives.
  std::int64_t FirstFall() const {
    const Volume& image = m_Samples.logarithm.host;
    const auto* values = reinterpret_cast<const float*>(image.host);
    const auto [width, height, depth] = image.box.size;
    float before = -HUGE_VALF;
    for (std::int64_t place = m_FirstCounted; place < image.box.Pixels(); ++place) {
      if (!std::isnan(values[place])) {
        const float value =
            values[place] - AppliedAt({place % width, place / width % height, place / width / height});
        if (value <= std::exchange(before, value)) {
          return place;
        }
      }
    }
    return image.box.Pixels();
  }

  float AppliedAt(const Extent& pixel) const {
    const Box lattice{{}, m_Applied.size};
    const Extent taps = {m_Samples.orders[0] + 1, m_Samples.orders[1] + 1, m_Samples.orders[2] + 1};
    double sum = 0;
    for (std::int64_t term = 0; term < taps[0] * taps[1] * taps[2]; ++term) {
      Extent point = {term % taps[0], term / taps[0] % taps[1], term / taps[0] / taps[1]};
      double weight = 1;
      for (int axis = 0; axis <= m_Across; ++axis) {
        weight *= m_Bases[axis]->Row(pixel[axis])[point[axis]];
        point[axis] += m_Bases[axis]->First(pixel[axis]);
      }
      sum += weight * m_Applied.values[lattice.Offset(point)];
    }
    return static_cast<float>(sum);
  }

  Workspace& m_Workspace;
  BiasSamples m_Samples;
  int m_Across; ///< The axis across the layers.
  std::int64_t m_FirstCounted = 0;
  ControlPoints m_Lattice;
  ControlPoints m_Applied; ///< The same, but before the first iteration it is 0.
  Array m_Layers;          ///< Of the applied field, as BiasPass takes it.
  AxisMatrices m_Bases;
  AxisMatrices m_Fits;
  std::vector<double> m_Weights; ///< What each control point's sum of residuals is divided by.
  float m_Least = 0;
  float m_Greatest = 0;
  Sharpener m_Sharpener;
};

} // namespace

Array ImageOf(const ControlPoints& lattice) {
  const Volume image = AllocateHostVolume(kFloats, {{}, lattice.size});
  std::copy(lattice.values.begin(), lattice.values.end(), reinterpret_cast<float*>(image.host));
  return {image};
}

ControlPoints FitBiasField(Workspace& workspace, const BiasSamples& samples, const N4Parameters& parameters) {
  BiasFit fit(workspace, samples, parameters.start.value_or(ZeroLattice(parameters.controlPoints)));
  N4Settings settings = parameters.settings();
  N4Progress progress;
  const auto publish = [&] {
    if (parameters.publish) {
      progress.lattice = fit.Lattice();
      parameters.publish(progress);
      settings = parameters.settings();
    }
  };
  for (const std::size_t levels = settings.iterations.size(); progress.level < levels; ++progress.level) {
    fit.BeginLevel(progress.level > 0);
    progress.elapsed = 0;
    progress.convergence = FLT_MAX;
    while (progress.elapsed++ < settings.iterations.at(progress.level) &&
           progress.convergence > settings.convergenceThreshold && (samples.repeatsQuirks || !fit.IsFlat())) {
      if (settings.bins < 2) {
        throw Error("the histogram needs at least 2 bins");
      }
      progress.convergence = fit.Iterate(settings);
      publish();
    }
  }
  publish();
  return fit.Lattice();
}

} // namespace voxa::detail
