#include "voxa/detail/filters/LabelMeasures.h"

#include <numeric>

#include "Engines/grid/Lattice.h"
#include "Engines/labels/LabelTables.h"
#include "Engines/statistics/Keys.h"
#include "Filters/pointwise/Formulas.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Morphology.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

/// Narrows the ranges of keys that hold a label by as many bits as a table of this size allows, and gives
/// their counts.
std::vector<std::uint64_t> NarrowRanges(KeyRanges& ranges, double mostBins, const Surveyor& surveyor,
                                        const Sample& sample) {
  const int bits =
      std::clamp(std::ilogb(mostBins / static_cast<double>(ranges.starts.size())), 0, ranges.shift);
  ranges.shift -= bits;
  ranges.length = std::int64_t{1} << bits;
  std::vector<std::uint64_t> counts = surveyor({sample, ranges}).counts;
  std::vector<std::uint64_t> starts;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    if (counts[bin] != 0) {
      starts.push_back(ranges.starts[bin >> bits] + ((bin % ranges.length) << ranges.shift));
    }
  }
  ranges.starts = std::move(starts);
  counts.erase(std::remove(counts.begin(), counts.end(), 0), counts.end());
  return counts;
}

std::vector<std::uint64_t> RunSums(Workspace& workspace, const LabelSums& sums,
                                   const std::vector<Array>& images) {
  constexpr std::size_t kMostLabels = 100'000'000;
  if (sums.labels.size() > kMostLabels) {
    throw Error("there are more than " + std::to_string(kMostLabels) + " labels to measure");
  }
  Graph graph = GraphOf(images);
  graph.Add(sums, graph.inputs, {PixelType::UInt32});
  graph.AddCounts(sums.labels.size() * sums.CountsOfRecord());
  return workspace.Run(graph, images).counts;
}

/// Gives the list each label of the region, and perhaps others, and returns their records. Most labels are
/// small numbers, and so those are tried first: fewer in a small image, whose time the table would lead.
std::vector<std::uint64_t> RunShapes(Workspace& workspace, LabelSums& shapes,
                                     const std::vector<Array>& images) {
  const PixelType type = images[0].host.format.type;
  const auto tried = static_cast<double>(std::clamp<std::int64_t>(shapes.region.Pixels() / 64, 256, 1024));
  shapes.labels.resize(static_cast<std::size_t>(std::min(Traits(type).highest + 1, tried)));
  std::iota(shapes.labels.begin(), shapes.labels.end(), 0);
  std::vector<std::uint64_t> table = RunSums(workspace, shapes, images);
  std::int64_t missed = shapes.region.Pixels();
  for (std::size_t record = 0; record < table.size(); record += shapes.CountsOfRecord()) {
    missed -= static_cast<std::int64_t>(table[record + LabelSums::kPixels]);
  }
  if (missed == 0) {
    return table;
  }
  shapes.labels.clear();
  for (const LabelCount& found : CountLabels(workspace.Survey(images), {type, 0, shapes.region})) {
    shapes.labels.push_back(found.label);
  }
  return RunSums(workspace, shapes, images);
}

std::uint32_t LowHalf(std::uint64_t count) {
  return static_cast<std::uint32_t>(count);
}

std::uint32_t HighHalf(std::uint64_t count) {
  return static_cast<std::uint32_t>(count >> 32);
}

/// The greatest and the least value, from the halves of their keys.
std::array<double, 2> ExtremesOf(const std::array<std::uint32_t, 2>& high,
                                 const std::array<std::uint32_t, 2>& low) {
  return {ValueOf<double>(std::uint64_t{high[0]} << 32 | low[0]),
          ValueOf<double>(~(std::uint64_t{high[1]} << 32 | low[1]))};
}

/// A power of two, or NaN if there is no finite range.
double ScaleFor(double least, double greatest) {
  const double half = greatest / 2 - least / 2;
  return std::isfinite(half) ? std::ldexp(1, -std::max(std::ilogb(half), -1000) - 2) : NAN;
}

/// The shift has few digits, so that whole values give exact sums.
LabelSums::Scaling RoughScaling(const std::array<std::uint32_t, 2>& highHalves) {
  const auto [greatest, least] = ExtremesOf(highHalves, {~0U, ~0U});
  const double shift = least >= 0 ? least : greatest < 0 ? greatest : 0;
  return {shift, ScaleFor(least, greatest), highHalves};
}

/// Fills in the moments from the label's record of value sums. It says whether they are as precise as they
/// should be, and otherwise improves the scaling.
bool ReadValueSums(const std::uint64_t* record, LabelSums::Scaling& scaling, Moments& values) {
  if (values.count == 0) {
    return true;
  }
  const std::uint64_t lowHalves = record[LabelSums::kValueSums];
  const auto [greatest, least] = ExtremesOf(scaling.highHalves, {LowHalf(lowHalves), HighHalf(lowHalves)});
  values = {values.count, values.nanCount, least, greatest, least * values.count};
  if (least == greatest || !std::isfinite(least) || !std::isfinite(greatest)) {
    return true;
  }
  const auto join = [](long double whole, long double rest) {
    return (whole + rest * 0x1p-32L) / LabelSums::kWhole;
  };
  const long double count = values.count;
  const long double sum = join(static_cast<long double>(record[0]) - count * LabelSums::kWhole, record[1]);
  const long double squares = join(record[2], record[3]);
  const long double spread = std::max(squares - sum * sum / count, 0.0L);
  values.finiteSum = static_cast<double>(sum / scaling.scale + count * scaling.shift);
  values.excess = static_cast<double>(sum / scaling.scale + count * (scaling.shift - least));
  values.squares = static_cast<double>(spread / scaling.scale / scaling.scale);

  constexpr double kMostCancellation = 1000;
  const double scale = ScaleFor(least, greatest);
  const bool isPrecise = squares < kMostCancellation * spread && scale < 16 * scaling.scale;
  if (!isPrecise) {
    scaling = {std::clamp(values.Mean(), least, greatest), scale, scaling.highHalves};
  }
  return isPrecise;
}

LabelRecord ReadShape(double label, const std::uint64_t* record, const Extent& origin) {
  LabelRecord found{label, record[LabelSums::kPixels], {}, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t ends = record[LabelSums::kShapeSums + axis];
    found.box.start[axis] = origin[axis] + ~HighHalf(ends);
    found.box.size[axis] = LowHalf(ends) - ~HighHalf(ends) + 1;
    found.centre[axis] =
        static_cast<double>(origin[axis]) +
        static_cast<double>(record[LabelSums::kIndices + axis]) / static_cast<double>(found.count);
  }
  found.values.count = static_cast<double>(record[LabelSums::kValues]);
  found.values.nanCount = static_cast<double>(found.count) - found.values.count;
  return found;
}

} // namespace

std::vector<LabelCount> CountLabels(const Surveyor& surveyor, const Sample& sample) {
  const Moments moments = surveyor({sample, {}, false}).moments;
  if (moments.count == 0) {
    return {};
  }
  const double span = moments.greatest - moments.least;
  const std::uint64_t first = VisitKeyedType(sample.type, [&](auto zero) -> std::uint64_t {
    return KeyOf(static_cast<decltype(zero)>(moments.least));
  });
  KeyRanges ranges{sample.type, {first}, span > 0 ? std::ilogb(span) + 1 : 0};
  // Where the labels could be close together, one large table is tried at once.
  constexpr double kSmallTable = 4096;
  std::vector<std::uint64_t> counts = NarrowRanges(
      ranges, span < std::min(moments.count / 8, 0x1p24) ? 0x1p24 : kSmallTable, surveyor, sample);
  while (ranges.shift > 0) {
    counts = NarrowRanges(ranges, std::max(16 * kSmallTable, 16 * static_cast<double>(counts.size())),
                          surveyor, sample);
  }
  std::vector<LabelCount> labels(counts.size());
  for (std::size_t place = 0; place < counts.size(); ++place) {
    labels[place] = {moments.least + static_cast<double>(ranges.starts[place] - first), counts[place]};
  }
  return labels;
}

void LabelRecord::Add(const LabelRecord& other) {
  const double share = static_cast<double>(other.count) / static_cast<double>(count + other.count);
  for (int axis = 0; axis < 3; ++axis) {
    centre[axis] += (other.centre[axis] - centre[axis]) * share;
  }
  label = other.label;
  count += other.count;
  box = Enclose(box, other.box);
  values.Add(other.values);
}

std::vector<LabelRecord> MeasureLabels(Workspace& workspace, const Array& labels,
                                       const std::optional<Array>& values, const Box& region,
                                       bool skipsZero) {
  const std::vector<Array> images = values ? std::vector{labels, *values} : std::vector{labels};
  LabelSums shapes{region, {}};
  const std::vector<std::uint64_t> table = RunShapes(workspace, shapes, images);
  std::vector<LabelRecord> records;
  LabelSums sums{region, {}};
  for (std::size_t place = 0; place < shapes.labels.size(); ++place) {
    const std::uint64_t* const record = &table[place * shapes.CountsOfRecord()];
    if (record[LabelSums::kPixels] != 0 && !(skipsZero && shapes.labels[place] == 0)) {
      records.push_back(ReadShape(shapes.labels[place], record, region.start));
      const std::uint64_t halves = record[shapes.CountsOfRecord() - 1];
      sums.labels.push_back(shapes.labels[place]);
      sums.scalings.push_back(RoughScaling({LowHalf(halves), HighHalf(halves)}));
    }
  }

  bool isPrecise = !values || records.empty();
  for (int pass = 0; pass < 2 && !std::exchange(isPrecise, true); ++pass) {
    const std::vector<std::uint64_t> found = RunSums(workspace, sums, images);
    for (std::size_t place = 0; place < records.size(); ++place) {
      isPrecise &=
          ReadValueSums(&found[place * sums.CountsOfRecord()], sums.scalings[place], records[place].values);
    }
  }
  return records;
}

std::map<double, LabelOverlap> CountOverlaps(Workspace& workspace, const std::array<Array, 2>& images,
                                             const Box& region) {
  std::map<double, LabelOverlap> overlaps;
  const auto count = [&](std::uint64_t LabelOverlap::*field, const Array& labels) {
    for (const LabelRecord& record : MeasureLabels(workspace, labels, std::nullopt, region, false)) {
      overlaps[record.label].*field = record.count;
      overlaps[record.label].box =
          record.label != 0 ? Enclose(overlaps[record.label].box, record.box) : region;
    }
  };
  count(&LabelOverlap::first, images[0]);
  count(&LabelOverlap::second, images[1]);

  // Each label where the two agree, and elsewhere 0.
  const PixelFormat format = images[0].host.format;
  Graph graph(format);
  const Value second = graph.AddInput(images[1].host.format);
  const Value first = images[0].host.box == region ? 0 : graph.Add(Rearrangement{region}, {0}, format);
  Formula formula = FormulaIn(CommonType(format.type, graph.Format(second).type));
  const Formula::Term other = formula.Pixel(1);
  const Formula::Term zero = formula.Constant(0);
  const Formula::Term unlessLess = formula.Select(formula.IsLess(kPixel, other), zero, kPixel);
  const Formula::Term shared = formula.Select(formula.IsGreater(kPixel, other), zero, unlessLess);
  graph.Add(Expression{formula, shared}, {first, second}, format);
  const bool hasZero = overlaps.count(0) != 0;
  count(&LabelOverlap::both, workspace.Run(graph, {images[0], images[1]}).image);
  if (!hasZero) {
    overlaps.erase(0);
    return overlaps;
  }
  LabelOverlap& background = overlaps[0];
  background.both = 0;
  if (background.first != 0 && background.second != 0) {
    const Sample zeros{graph.Format(second).type, 1, region, 0, 0};
    background.both = workspace.Survey({images[0], images[1]})({zeros, Intervals{{0, 1}}}).counts[1];
  }
  return overlaps;
}

Moments MeasureDistances(Workspace& workspace, const Array& from, const Array& to, const Grid& grid,
                         bool usesSpacing) {
  const Graph map = SignedDistance({grid, to.host.format.type, PixelType::Float64}, {0, usesSpacing});
  Graph object(from.host.format);
  AddThreshold(object, {0, 0, 0, 1}, PixelType::UInt8);
  Sample sample{PixelType::Float64, 0, {}, 1};
  sample.clip = {0, HUGE_VAL};
  return workspace.Survey({workspace.Run(map, {to}).image, workspace.Run(object, {from}).image})({sample})
      .moments;
}

} // namespace voxa::detail
