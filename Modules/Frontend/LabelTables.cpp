#include "Frontend/LabelTables.h"

#include <chrono>

#include "Core/Matrices.h"
#include "Filters/Pairing.h"
#include "Filters/labels/WholeLabels.h"
#include "Frontend/Volumes.h"
#include "voxa/detail/Measurement.h"

namespace voxa::detail {
namespace {

Array OnlyVolume(const PairedImage& image, const std::string& name) {
  const std::int64_t count = CountVolumes(image.volumes) * image.volumes.front().host.format.components;
  if (count != 1) {
    throw ArgumentError(name + " has " + std::to_string(count) + " volumes or components, but must have one");
  }
  return image.volumes.front();
}

RunReport RunOn(std::vector<Array> images, const Procedure& procedure, const Chain::Options& given) {
  const auto start = std::chrono::steady_clock::now();
  RunOptions options{given.request, given.threads};
  options.endsOnDevice = images[0].hostIsStale;
  if (given.progress) {
    options.progress = [&](double fraction) { given.progress("labels", fraction); };
  }
  const Operation operation = Proceeding(Measuring({images[0].host.format.type}, 1, images), procedure);
  RunReport report = RunProcedure(operation, options, images, nullptr, operation.grid.value().Bounds());
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

} // namespace

Table<LabelRow> TabulateLabels(const PairedImage& labels, const PairedImage* values,
                               const Chain::Options& options) {
  std::vector<Array> images = {OnlyVolume(labels, "labels")};
  if (values != nullptr) {
    RequireSameGrid("labels", labels.grid, values->grid);
    images.push_back(OnlyVolume(*values, "the image"));
  }
  std::vector<LabelRecord> records;
  const auto measure = [&](Workspace& workspace) {
    const Array whole = AsWholeLabels(workspace, workspace.Kept(0), "labels");
    records =
        MeasureLabels(workspace, whole, values != nullptr ? std::optional(workspace.Kept(1)) : std::nullopt,
                      whole.host.box, true);
  };
  Table<LabelRow> table{{}, {RunOn(images, {8, measure}, options)}};

  // The axes may be sheared.
  const IndexToPoint toPoint = ToPoint(static_cast<const Geometry&>(labels.grid));
  const auto [a, b, c] = Transposed(toPoint.steps);
  const Triple normal = Cross(a, b);
  const double ofPixel =
      labels.grid.dimension == 2 ? std::hypot(normal[0], normal[1], normal[2]) : std::abs(Dot(normal, c));
  table.rows.reserve(records.size());
  for (const LabelRecord& record : records) {
    table.rows.push_back({record, static_cast<double>(record.count) * ofPixel, toPoint(record.centre)});
  }
  return table;
}

Table<ComparisonRow> CompareLabels(const PairedImage& first, const PairedImage& second,
                                   const Chain::Options& options) {
  RequireSameGrid("the second image", second.grid, first.grid);
  Table<ComparisonRow> table;
  const auto measure = [&](Workspace& workspace) {
    const std::array images = {AsWholeLabels(workspace, workspace.Kept(0), "the first image"),
                               AsWholeLabels(workspace, workspace.Kept(1), "the second image")};
    table.rows.clear();
    for (const auto& [label, overlap] : CountOverlaps(workspace, images, images[0].host.box)) {
      if (label == 0) {
        continue;
      }
      const auto& [inFirst, inSecond, inBoth, box] = overlap;
      const double dice = 2 * static_cast<double>(inBoth) / static_cast<double>(inFirst + inSecond);
      table.rows.push_back({label, dice,
                            inFirst == 0 || inSecond == 0 ? SurfaceDistances{}
                            : dice == 1                   ? SurfaceDistances{0, 0, 0}
                                        : MeasureSurfaces(workspace, images, label, box, first.grid)});
    }
  };
  table.runs = {RunOn({OnlyVolume(first, "the first image"), OnlyVolume(second, "the second image")},
                      {40, measure}, options)};
  return table;
}

} // namespace voxa::detail
