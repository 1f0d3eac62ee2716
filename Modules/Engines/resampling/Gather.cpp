#include "Engines/resampling/Gather.h"

#include <algorithm>
#include <cmath>

namespace voxa::detail {
namespace {

Triple CentreOf(const Box& box) {
  const Triple start = ToTriple(box.start);
  const Triple size = ToTriple(box.size);
  return {start[0] + size[0] / 2, start[1] + size[1] / 2, start[2] + size[2] / 2};
}

/// The part of `outer` that is nearest to `centre`, and no larger than `size`. The centre may be NaN.
Box PartOf(const Box& outer, const Triple& centre, const Extent& size) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.size[axis] = std::min(outer.size[axis], size[axis]);
    const double wanted = centre[axis] - static_cast<double>(box.size[axis]) / 2;
    box.start[axis] =
        static_cast<std::int64_t>(std::fmin(std::fmax(wanted, static_cast<double>(outer.start[axis])),
                                            static_cast<double>(outer.End(axis) - box.size[axis])));
  }
  return box;
}

/// The middle of the output, and the part of the input where the transform takes it.
Task SampleOf(const Gather& gather, const Task& real) {
  constexpr Extent kOutputSize = {35, 7, 5};
  constexpr Extent kInputSize = {47, 23, 15}; // Larger, since the transform may turn or shrink it.
  constexpr Extent kMostCoefficients = {64, 64, 64};
  Task sample = real;
  sample.output.box = sample.box = PartOf(gather.bounds, CentreOf(gather.bounds), kOutputSize);
  const Triple source =
      gather.IsAffine() ? gather.IndexOf(CentreOf(sample.box)) : CentreOf(gather.FirstClass(real.bounds));
  sample.bounds = PartOf(gather.FirstClass(real.bounds), source, kInputSize);
  sample.bounds.size[2] *= std::max<std::int64_t>(gather.classes, 1);
  sample.inputs[0].box = sample.inputs[gather.extrapolates ? real.inputs.size() - 1 : 0].box = sample.bounds;
  auto field = sample.inputs.begin();
  for (const Move& move : gather.moves) {
    if (move.kind == Move::Kind::Spline) {
      Box& box = (++field)->box;
      box = Intersect(box, {{}, kMostCoefficients}); // Their indices must still begin at 0.
    } else if (move.kind != Move::Kind::Affine) {
      Box& box = (++field)->box;
      const bool coversOutput = move.kind == Move::Kind::AlignedField || box.Contains(sample.box);
      box = coversOutput ? sample.box : PartOf(box, CentreOf(box), kOutputSize);
    }
  }
  return sample;
}

double StepsOf(const Sampling& sampling) {
  switch (sampling.interpolation) {
    case Interpolation::Nearest:
    case Interpolation::Linear:
      return 40;
    case Interpolation::Label:
      return 100;
    case Interpolation::Gaussian:
    case Interpolation::GaussianLabel:
      return 6000 + 10 * WindowPixels({sampling.GaussianTaps(0) / 2, sampling.GaussianTaps(1) / 2,
                                       sampling.GaussianTaps(2) / 2});
    default:
      return 170 + 2 * std::pow(sampling.Taps(), sampling.dimension);
  }
}

} // namespace

Triple Moved(const Move& move, const Triple& point) {
  if (!move.isInFloat) {
    return move.map(point);
  }
  const auto& [matrix, centre, offset] = move.map;
  Triple moved{};
  for (int row = 0; row < 3; ++row) {
    float sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      sum += static_cast<float>(matrix[row][axis]) *
             (static_cast<float>(point[axis]) - static_cast<float>(centre[axis]));
    }
    moved[row] = sum + static_cast<float>(offset[row]);
  }
  return moved;
}

bool Gather::IsAffine() const {
  return !givesShift && !movesEachPixel && std::all_of(moves.begin(), moves.end(), [](const Move& move) {
    return move.kind == Move::Kind::Affine;
  });
}

Triple Gather::IndexOf(const Triple& index) const {
  Triple point = toPoint(index);
  for (const Move& move : moves) {
    point = move.kind == Move::Kind::Affine ? Moved(move, point) : point;
  }
  return sampling.isInFloat ? NearestFloats(toIndex(point)) : toIndex(point);
}

Box Gather::Footprint(const Box& box, const Box& input) const {
  Triple least = IndexOf(Held(box.start));
  Triple most = least;
  for (int corner = 1; corner < 8; ++corner) {
    Extent index = box.start;
    for (int axis = 0; axis < 3; ++axis) {
      index[axis] += (corner >> axis & 1) * (box.size[axis] - 1);
    }
    const Triple at = IndexOf(Held(index));
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], at[axis]);
      most[axis] = std::max(most[axis], at[axis]);
    }
  }

  // A pixel to spare on either side covers rounding. What reaches beyond the input slides back into it.
  Box footprint = input;
  for (int axis = 0; axis < 3; ++axis) {
    const double size = std::ceil(most[axis] - least[axis]) + 4;
    if (size < static_cast<double>(input.size[axis])) {
      footprint.size[axis] = static_cast<std::int64_t>(size);
      footprint.start[axis] = static_cast<std::int64_t>(
          std::clamp(std::floor(least[axis]) - 1, static_cast<double>(input.start[axis]),
                     static_cast<double>(input.End(axis)) - size));
    }
  }
  return footprint;
}

EngineFacts FactsOf(const Gather& gather) {
  constexpr std::array<double, 5> kMoves = {0, 300, 300, 40, 1500};
  const double sampling =
      StepsOf(gather.sampling) * static_cast<double>(std::max<std::int64_t>(gather.classes, 1));
  // Its positions are in double, whatever its values are.
  EngineFacts facts({Whole{}}, sampling * (gather.arithmetic == PixelType::Float64 ? 1.6 : 1),
                    PixelType::Float64);
  if (gather.IsAffine() && gather.sampling.ReadsNeighboursOnly() && gather.classes == 0) {
    facts.reads[0] =
        Mapped{[&gather](const Box& box, const Box& input) { return gather.Footprint(box, input); }};
  }
  for (const Move& move : gather.moves) {
    facts.steps += kMoves[static_cast<std::size_t>(move.kind)];
    if (move.kind != Move::Kind::Affine) {
      facts.reads.emplace_back(Whole{});
    }
    if (move.kind == Move::Kind::AlignedField) {
      facts.reads.back() = Window{};
    }
  }
  if (gather.extrapolates) {
    facts.reads.emplace_back(Whole{});
  }
  facts.canRound = true;
  facts.bounds = [&gather](const Box& /*input*/) { return gather.bounds; };
  facts.sample = [&gather](const Task& real) { return SampleOf(gather, real); };
  return facts;
}

} // namespace voxa::detail
