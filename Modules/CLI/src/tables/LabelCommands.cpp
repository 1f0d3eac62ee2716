#include "Errors.h"
#include "Frontend/LabelTables.h"
#include "filtering/Segments.h"
#include "tables/Inputs.h"
#include "tables/LabelText.h"

namespace voxa::detail::cli {
namespace {

LabelLine LineOf(const LabelRow& row, bool hasValues) {
  const auto& [label, count, box, centre, values] = row.record;
  LabelLine line{label,
                 {static_cast<double>(count), row.volume, row.centroid[0], row.centroid[1], row.centroid[2]}};
  for (const Extent& corner : {box.start, Extent{box.End(0), box.End(1), box.End(2)}}) {
    line.numbers.insert(line.numbers.end(), corner.begin(), corner.end());
  }
  if (hasValues) {
    const double absent = values.count > 0 ? 0 : NAN;
    line.numbers.insert(line.numbers.end(), {values.Mean() + absent, std::sqrt(values.Variance(0)) + absent,
                                             values.least + absent, values.greatest + absent});
  }
  return line;
}

} // namespace

int PrintLabelStatistics(const StatsRequest& request) {
  const bool hasValues = !request.inputs.empty();
  std::vector<Column> columns = {{"count"},
                                 {"volume"},
                                 {"centroid", {"X", "Y", "Z"}},
                                 {"box", {"StartX", "StartY", "StartZ", "EndX", "EndY", "EndZ"}}};
  if (hasValues) {
    columns.insert(columns.end(), {{"mean"}, {"std"}, {"min"}, {"max"}});
  }
  PrintHeading(columns, request.style);
  return ForEachInput(hasValues ? request.inputs : std::vector{request.labels}, [&](const std::string& path) {
    const Image image = ReadInput(path, request.reading);
    const Image labels = hasValues ? ReadCompanion(request.labels, path, request.reading) : image;
    std::vector<LabelLine> lines;
    InContext("cannot measure " + path, [&] {
      const PairedImage values = hasValues ? PairedOf(image, image.unit) : PairedImage();
      for (const LabelRow& row :
           TabulateLabels(PairedOf(labels, image.unit), hasValues ? &values : nullptr, OptionsOf(request))
               .rows) {
        lines.push_back(LineOf(row, hasValues));
      }
    });
    PrintLabels(path, columns, lines, SegmentNames(labels), request.style);
  });
}

int Run(const CompareRequest& request) {
  const std::vector<Column> columns = {{"dice"}, {"hausdorff"}, {"hausdorff95"}, {"surfaceDistance"}};
  PrintHeading(columns, request.style);
  return ForEachInput({request.inputs.begin(), request.inputs.end() - 1}, [&](const std::string& path) {
    const Image first = ReadInput(path, request.reading);
    const Image second = ReadCompanion(request.inputs.back(), path, request.reading);
    std::vector<LabelLine> lines;
    InContext("cannot compare " + path, [&] {
      for (const auto& [label, dice, distances] :
           CompareLabels(PairedOf(first, first.unit), PairedOf(second, first.unit), OptionsOf(request))
               .rows) {
        lines.push_back({label, {dice, distances.greatest, distances.percentile95, distances.mean}});
      }
    });
    std::map<double, std::string> names = SegmentNames(first);
    names.merge(SegmentNames(second));
    PrintLabels(path, columns, lines, names, request.style);
  });
}

} // namespace voxa::detail::cli
