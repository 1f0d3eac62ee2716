#include "Frontend/Volumes.h"

#include <algorithm>
#include <numeric>

#include "Engines/expression/Expression.h"

namespace voxa::detail {
namespace {

Array ComponentOf(const Array& array, int component, const RunOptions& options,
                  std::vector<RunReport>& runs) {
  const PixelType type = array.host.format.type;
  Formula formula(type);
  const Formula::Term value = formula.Pixel(0, component);
  Operation operation{Graph(array.host.format)};
  operation.Add(Expression{formula, value}, {0}, {type});
  std::vector<Array> inputs = {array};
  std::vector<Array> outputs;
  runs.push_back(Execute(operation, options, inputs, outputs, array.host.box));
  return outputs[0];
}

/// The components of a batch's members have to be dealt out among each other, which the host does.
Series SplitOnHost(const Array& batch, const Threads& threads) {
  const Volume& pixels = batch.host;
  const std::int64_t components = pixels.format.components;
  const auto [x, y, z] = pixels.box.size;
  return ToSeries({ToSampleType(pixels.format.type),
                   pixels.host,
                   pixels.memory,
                   {},
                   {{x, components}, {y, components * x}, {z, components * x * y}},
                   {{components, 1}, {pixels.batch, components * x * y * z}}},
                  threads);
}

} // namespace

Series AsScalars(Series series, const RunOptions& options, std::vector<RunReport>& runs,
                 std::uint64_t& downloaded) {
  Series scalars;
  for (Array& array : series) {
    const int components = array.host.format.components;
    if (components == 1) {
      scalars.push_back(std::move(array));
    } else if (array.hostIsStale && array.host.batch == 1 && options.request.backend != Backend::CPU) {
      for (int component = 0; component < components; ++component) {
        scalars.push_back(
            ComponentOf(array, component, {options.request, options.threads, Delivery::Device, true}, runs));
      }
    } else {
      downloaded += Refresh(array, options.threads);
      const Series split = SplitOnHost(array, options.threads);
      scalars.insert(scalars.end(), split.begin(), split.end());
    }
  }
  return scalars;
}

std::int64_t CountVolumes(const Series& series) {
  return std::accumulate(series.begin(), series.end(), std::int64_t{0},
                         [](std::int64_t count, const Array& array) { return count + array.host.batch; });
}

Array Pick(Series& series, const std::vector<std::int64_t>& numbers, const Threads& threads,
           std::uint64_t& downloaded) {
  std::vector<std::int64_t> firsts = {0};
  for (const Array& array : series) {
    firsts.push_back(firsts.back() + array.host.batch);
  }
  if (firsts.back() == 1) {
    return series[0];
  }
  std::vector<std::pair<Array*, std::int64_t>> members;
  for (const std::int64_t number : numbers) {
    const auto place = std::upper_bound(firsts.begin(), firsts.end(), number) - firsts.begin() - 1;
    members.emplace_back(&series.at(place), number - firsts[place]);
  }
  return Stack(members, threads, downloaded);
}

Array Pick(Series& series, std::int64_t first, std::int64_t count, const Threads& threads,
           std::uint64_t& downloaded) {
  std::vector<std::int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return Pick(series, numbers, threads, downloaded);
}

} // namespace voxa::detail
