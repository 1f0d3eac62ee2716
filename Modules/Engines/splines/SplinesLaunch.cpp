#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/expression/Expression.h"
#include "Engines/splines/BiasPass.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

template <typename Real>
Argument AsTable(const std::vector<Real>& values) {
  return {Argument::Kind::Table,
          {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Real)}};
}

template <typename Real>
Argument RowsAsTable(const BandMatrix& matrix) {
  std::vector<Real> values;
  values.reserve(matrix.firsts.size() + matrix.weights.size());
  for (std::int64_t row = matrix.start; row < matrix.start + matrix.Rows(); ++row) {
    values.push_back(static_cast<Real>(matrix.First(row) - matrix.firsts.front()));
    values.insert(values.end(), matrix.Row(row), matrix.Row(row) + matrix.width);
  }
  return AsTable(values);
}

/// For each row, its first column and then its weights, all in this real type.
Argument TableOf(const BandMatrix& matrix, PixelType type) {
  if (matrix.firsts.back() - matrix.firsts.front() > 1 << 24) {
    throw DeviceError("the image's lines are longer than the kernels can index");
  }
  return type == PixelType::Float32 ? RowsAsTable<float>(matrix) : RowsAsTable<double>(matrix);
}

} // namespace

Launch MakeLaunch(const AxisProduct& product, const Task& task, const Limits& limits) {
  const auto [type, components] = task.output.format;
  const BandMatrix& matrix = *product.matrix;
  Launch launch = StartRows("axis_product", AsScalars(task), type, limits, kPixelTiles);
  const Extent line = {task.box.start[product.axis] - matrix.start,
                       matrix.firsts.front() - task.inputs[0].box.start[product.axis], matrix.width};
  launch.arguments.push_back(
      Fields()
          .Add(PixelType::Int32, {static_cast<double>(product.axis), static_cast<double>(components)})
          .Add(PixelType::Int32, {line.begin(), line.end()})
          .AsValue());
  launch.arguments.push_back(TableOf(matrix, type));
  return launch;
}

Launch MakeLaunch(const BiasPass& pass, const Task& task, const Limits& limits) {
  const BiasPass::Layers layers = pass.LayersOf(task.bounds);
  const bool counts = pass.kind == BiasPass::Kind::Histogram;
  const TileShape tile = ChooseTile(kBlockTiles, limits, [](const TileShape& shape) {
    return std::max<std::size_t>(4 * shape.threads, BiasPass::kMostLocalBins + 1) * sizeof(float);
  });
  if (layers.pixels >= 1 << 30 || pass.bins > BiasPass::kMostLocalBins) {
    throw DeviceError("the slices are too large for the kernel, or the histogram has too many bins");
  }
  Task padded = task;
  padded.inputs.resize(3, task.inputs[0]);
  Launch launch = StartLaunch("bias_pass", padded, PixelType::Float32, limits, tile.threads);
  launch.groups = layers.Blocks();
  launch.Define("KIND", static_cast<std::int64_t>(pass.kind));
  launch.Define("TAPS", pass.basis->width);
  launch.Define("HAS_THIRD", task.inputs.size() > 2);
  launch.Define("BLOCK_PIXELS", BiasPass::kBlockPixels);
  launch.Define("BLOCK_LAYERS", BiasPass::kBlockLayers);
  launch.Define("MOST_BINS", BiasPass::kMostLocalBins);
  launch.Define("WHOLE_COUNT", BiasPass::kWholeCount);
  launch.options += limits.dividesExactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "";
  const std::array<std::int64_t, 5> sizes = {layers.pixels, layers.count, pass.skipped / layers.pixels,
                                             pass.skipped % layers.pixels, pass.bins};
  launch.arguments.push_back(Fields()
                                 .Add(PixelType::Int32, {sizes.begin(), sizes.end()})
                                 .Add(PixelType::Float32, {pass.least, pass.binWidth})
                                 .AsValue());
  launch.arguments.push_back(TableOf(*pass.basis, PixelType::Float32));
  launch.arguments.push_back(counts ? Argument::Pixels(task.counts)
                                    : AsTable(pass.expected.empty() ? std::vector<float>(1) : pass.expected));
  return launch;
}

} // namespace voxa::detail::opencl
