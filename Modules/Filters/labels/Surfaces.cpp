#include "Filters/labels/Surfaces.h"

#include "Engines/grid/Lattice.h"
#include "Filters/labels/Parts.h"
#include "Filters/statistics/Percentiles.h"
#include "voxa/detail/filters/Morphology.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

/// The box may reach beyond the image.
Graph SurfaceWithin(PixelFormat format, double label, const Box& box, const std::array<bool, 3>& axes) {
  Graph graph(format);
  graph.Add(Rearrangement{box}, {0}, format);
  AddThreshold(graph, {label, label, 1, 0}, PixelType::UInt8);
  const Value object = graph.Last();
  AddWhere(graph, AddNeighbourExtremum(graph, object, false, false, axes), 0, object);
  return graph;
}

} // namespace

SurfaceDistances MeasureSurfaces(Workspace& workspace, const std::array<Array, 2>& images, double label,
                                 const Box& box, const Grid& grid) {
  const std::array<bool, 3> axes = AxesOf(grid.size[2] > 1 ? 3 : 2);
  const Box framed = Grow(box, {1, 1, axes[2] ? 1 : 0});
  std::array<Array, 2> surfaces;
  std::transform(images.begin(), images.end(), surfaces.begin(), [&](const Array& image) {
    return workspace.Run(SurfaceWithin(image.host.format, label, framed, axes), {image}).image;
  });
  ImageFacts part{grid, PixelType::UInt8, PixelType::Float64};
  part.size = framed.size;
  Graph map = SignedDistance(part, {});
  AddClamp(map, 0, HUGE_VAL, PixelType::Float64);

  const Sample sample{PixelType::Float64, 0, {}, 1};
  Moments both;
  double percentile = 0;
  for (std::size_t from = 0; from < 2; ++from) {
    const Surveyor surveyor =
        workspace.Survey({workspace.Run(map, {surfaces[1 - from]}).image, surfaces[from]});
    const Moments own = surveyor({sample}).moments;
    percentile = std::max(percentile, FindPercentiles(surveyor, sample, own, {95}).front());
    both.Add(own);
  }
  return {both.greatest + 0, percentile, both.Mean()};
}

} // namespace voxa::detail
