#include "voxa/detail/filters/Shrinking.h"

#include "Engines/grid/Lattice.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {

Operation Shrink(const ImageFacts& images, const Grid& grid, const Extent& factors, const Extent& offsets) {
  const Rearrangement thinning{grid.Bounds(), {0, 1, 2}, factors, offsets};
  const Box corners = Enclose(
      {thinning.SourceOf(grid.start), {1, 1, 1}},
      {thinning.SourceOf({grid.Bounds().End(0) - 1, grid.Bounds().End(1) - 1, grid.Bounds().End(2) - 1}),
       {1, 1, 1}});
  if (Box{{}, factors}.IsEmpty() || !images.Bounds().Contains(corners)) {
    throw NotAccelerated("a factor is 0, or stock would read beyond the image");
  }
  Operation operation(images.input);
  operation.Add(thinning, {0}, {images.input});
  AddConversion(operation, images.output);
  operation.grid = grid;
  return operation;
}

Operation BinShrink(const ImageFacts& images, const Grid& grid, const Extent& factors) {
  Operation operation = SingleNode(images, BinMean{grid.Bounds(), factors});
  operation.grid = grid;
  return operation;
}

} // namespace voxa::detail
