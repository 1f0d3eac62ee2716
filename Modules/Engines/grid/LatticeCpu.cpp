#include <cmath>

#include "Backends/CPU/Runs.h"
#include "Engines/grid/Lattice.h"

namespace voxa::detail::cpu {
namespace {

/// The places along a row of the output whose sources are within the input, from the first to before the
/// last.
std::pair<std::int64_t, std::int64_t> PlacesInside(const Box& input, Extent source, int axis,
                                                   std::int64_t step, std::int64_t count) {
  const std::int64_t before =
      step > 0 ? input.start[axis] - source[axis] : source[axis] - (input.End(axis) - 1);
  source[axis] = input.start[axis];
  if (!input.Contains({source, {1, 1, 1}})) {
    return {0, 0};
  }
  const auto placeOf = [&](std::int64_t distance) {
    return std::min(DivideUp(std::max<std::int64_t>(distance, 0), std::abs(step)), count);
  };
  return {placeOf(before), placeOf(before + input.size[axis])};
}

template <typename Pixel>
void Rearrange(const Rearrangement& engine, const Task& task, const Box& piece) {
  const Volume& input = task.inputs[0];
  const int axis = engine.axes[0];
  const std::int64_t stride = engine.steps[0] * input.box.Strides()[axis];
  const auto fill = ConvertPixel<Pixel>(engine.fill);
  ForEachRow(piece, [&](const Extent& first) {
    auto* const out = reinterpret_cast<Pixel*>(task.output.At(first));
    const auto [begin, end] =
        PlacesInside(input.box, engine.SourceOf(first), axis, engine.steps[0], piece.size[0]);
    std::fill(out, out + begin, fill);
    std::fill(out + end, out + piece.size[0], fill);
    if (begin == end) {
      return;
    }
    const auto* const in =
        reinterpret_cast<const Pixel*>(input.At(engine.SourceOf({first[0] + begin, first[1], first[2]})));
    if (stride == 1) {
      std::copy_n(in, end - begin, out + begin);
      return;
    }
    for (std::int64_t i = 0; i < end - begin; ++i) {
      out[begin + i] = in[i * stride];
    }
  });
}

/// Adds each bin's pixels of one row to its sum. With the usual widths known, the compiler makes vector code.
template <typename Pixel, int Width = 0>
void AddBins(const Pixel* row, std::int64_t width, std::int64_t count, double* sums) {
  width = Width != 0 ? Width : width;
  for (std::int64_t bin = 0; bin < count; ++bin) {
    double sum = sums[bin];
    for (std::int64_t i = 0; i < width; ++i) {
      sum += row[bin * width + i];
    }
    sums[bin] = sum;
  }
}

template <typename Pixel>
void AverageBins(const BinMean& engine, const Task& task, const Box& piece) {
  const std::int64_t count = piece.size[0];
  const std::int64_t width = engine.factors[0];
  const double share = 1 / static_cast<double>(Box{{}, engine.factors}.Pixels());
  const bool rounds = Traits(task.output.format.type).isInteger;
  const auto add = width == 2 ? AddBins<Pixel, 2> : width == 4 ? AddBins<Pixel, 4> : AddBins<Pixel>;
  const RowBuffer<double> buffer(count, 1);
  double* const sums = buffer[0];
  ForEachRow(piece, [&](const Extent& first) {
    std::fill_n(sums, count, 0);
    ForEachRow(engine.BinsOf({first, {count, 1, 1}}), [&](const Extent& source) {
      add(reinterpret_cast<const Pixel*>(task.inputs[0].At(source)), width, count, sums);
    });
    std::transform(sums, sums + count, sums,
                   [=](double sum) { return rounds ? std::floor(sum * share + 0.5) : sum * share; });
    Rows<double>().store(&sums, count, task.output.format, task.output.At(first));
  });
}

} // namespace

void Run(const Rearrangement& rearrangement, const Task& task, const Threads& threads) {
  // Where rows are turned, each cache line of the input serves several rows of a tile.
  const std::vector<Box> pieces =
      rearrangement.axes[0] == 0 ? PlanPieces(task.box, threads.count) : Split(task.box, {64, 32, 32});
  const auto run =
      VisitPixelType(task.output.format.type, [](auto zero) { return &Rearrange<decltype(zero)>; });
  ForEachBox(pieces, threads, [&](const Box& piece) { run(rearrangement, task, piece); });
}

void Run(const BinMean& mean, const Task& task, const Threads& threads) {
  const auto run =
      VisitPixelType(task.inputs[0].format.type, [](auto zero) { return &AverageBins<decltype(zero)>; });
  ForEachBox(PlanPieces(task.box, threads.count), threads, [&](const Box& piece) { run(mean, task, piece); });
}

} // namespace voxa::detail::cpu
