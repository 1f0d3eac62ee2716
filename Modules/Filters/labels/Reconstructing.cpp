#include "Engines/grid/Lattice.h"
#include "Engines/labels/Reconstruction.h"
#include "Filters/Steps.h"
#include "Filters/labels/Parts.h"
#include "voxa/detail/Workspace.h"
#include "voxa/detail/filters/Labels.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

Graph Spreading(PixelType type, const Reconstruction& reconstruction) {
  Graph graph(PixelFormat{type});
  graph.Add(reconstruction, {0, graph.AddInput({type})}, {type});
  graph.AddCounts(2);
  return graph;
}

void SpreadFully(Workspace& workspace, const ImageFacts& images, Array marker, const Array& mask,
                 Reconstruction reconstruction) {
  constexpr int kMostRounds = 128;
  for (bool isDone = false; !isDone;
       reconstruction.rounds = std::min(2 * reconstruction.rounds, kMostRounds)) {
    const auto [spread, counts] = workspace.Run(Spreading(images.input, reconstruction), {marker, mask});
    if (counts[0] != 0) {
      throw ArgumentError(std::string("the marker is ") + (reconstruction.isDilation ? "above" : "below") +
                          " the mask at " + std::to_string(counts[0]) +
                          (counts[0] == 1 ? " pixel" : " pixels"));
    }
    marker = spread;
    isDone = counts[1] == 0;
  }
  workspace.Finish(Cast(images), {marker});
}

/// The image's border, and within that a value that no pixel is above.
Graph BorderOf(const ImageFacts& images) {
  const Box inner = Grow(images.Bounds(), {-1, -1, images.dimension == 3 ? -1 : 0});
  Graph graph(PixelFormat{images.input});
  if (inner.IsEmpty()) {
    return Cast({images, images.input, images.input});
  }
  const PixelTraits& type = Traits(images.input);
  graph.Add(Rearrangement{inner}, {0}, {images.input});
  AddThreshold(graph, {0, 0, 1, 1}, PixelType::UInt8);
  const Value isInner = graph.Add(Rearrangement{images.Bounds()}, {graph.Last()}, {PixelType::UInt8});
  AddWhere(graph, isInner, type.isInteger ? type.highest : HUGE_VAL, 0);
  return graph;
}

} // namespace

Operation Reconstruct(const ImageFacts& images, const Array& mask, bool isDilation, bool isFull) {
  const PixelType common = CommonType(images.input, mask.host.format.type);
  const auto run = [=](Workspace& workspace) {
    const auto converted = [&](const Array& image) {
      const PixelType own = image.host.format.type;
      return own == common ? image : workspace.Run(Cast({images, own, common}), {image}).image;
    };
    SpreadFully(workspace, {images, common, images.output}, converted(workspace.Inputs()[0]),
                converted(workspace.Kept(1)), {isDilation, isFull});
  };
  Operation guess = FillGreyHoles(images, isFull);
  guess.AddSecondImage(mask);
  return Proceeding(std::move(guess), {1, run});
}

Operation FillGreyHoles(const ImageFacts& images, bool isFull) {
  Operation guess(images.input);
  guess.Add(Reconstruction{false, isFull}, {0, 0}, {images.input});
  guess.AddCounts(2);
  AddConversion(guess, images.output);
  return Proceeding(std::move(guess), {1, [=](Workspace& workspace) {
                                         const Array image = workspace.Kept(0);
                                         SpreadFully(workspace, images,
                                                     workspace.Run(BorderOf(images), {image}).image, image,
                                                     {false, isFull});
                                       }});
}

} // namespace voxa::detail
