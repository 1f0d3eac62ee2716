#include "filtering/Headers.h"

#include <algorithm>

#include "Samples.h"
#include "Units.h"
#include "filtering/Segments.h"

namespace voxa::detail::formats {
namespace {

std::string FindOrientedData(const Image& image) {
  if (image.diffusion) {
    return "diffusion gradients";
  }
  for (const Axis& axis : image.axes) {
    for (const char* word : {"vector", "normal", "gradient", "quaternion", "matrix"}) {
      if (axis.kind.find(word) != std::string::npos) {
        return word == std::string("matrix") ? "tensors" : "vectors";
      }
    }
  }
  return "";
}

void TakeGrid(Image& image, const Grid& grid, const Image* owner) {
  if (image.Dimension() == 1) {
    throw ArgumentError("a step that changes the grid needs an image of 2 or 3 axes");
  }
  if (owner == nullptr && grid.direction != image.geometry.direction && !image.takesOtherGrid) {
    // It keeps its space, but what its header says of its axes no longer holds.
    image.takesOtherGrid = true;
    image.gridHeader = image.fileHeader;
  }
  image.geometry = grid;
  image.isRegridded = true;
  std::size_t spatial = 0;
  for (Axis& axis : image.axes) {
    axis.size = axis.isSpatial ? grid.size[spatial++] : axis.size;
  }
  if (owner != nullptr) {
    image.takesOtherGrid = true;
    image.gridHeader = owner->takesOtherGrid ? owner->gridHeader : owner->fileHeader;
  }
}

/// An axis of no known kind holds channels if it runs faster than a spatial one, and otherwise a series.
bool IsOfComponents(const Image& image, std::size_t place) {
  const Axis& axis = image.axes[place];
  return axis.HoldsComponents() ||
         (axis.kind.empty() &&
          std::any_of(image.axes.begin() + static_cast<std::ptrdiff_t>(place), image.axes.end(),
                      [](const Axis& later) { return later.isSpatial; }));
}

void DropJoinedAxes(Image& image, bool components) {
  for (std::size_t place = image.axes.size(); place-- > 0;) {
    if (!image.axes[place].isSpatial && IsOfComponents(image, place) == components) {
      image.axes.erase(image.axes.begin() + static_cast<std::ptrdiff_t>(place));
    }
  }
  if (image.diffusion && static_cast<std::int64_t>(image.diffusion->size()) != image.SamplesPerPixel()) {
    image.diffusion.reset();
  }
}

const char* KindOf(Components components, int count) {
  if (components == Components::List) {
    return "";
  }
  const char* matrix = count == 3 ? "2D-symmetric-matrix" : "3D-symmetric-matrix";
  return components == Components::Gradient       ? "covariant-vector"
         : components == Components::Displacement ? "vector"
                                                  : matrix;
}

} // namespace

Contents ContentsOf(const Image& image) {
  Contents contents{image.isLabels, FindOrientedData(image), WideTraits(image.type), false,
                    UnitFactor(image.unit, "mm").value_or(1)};
  for (std::size_t place = 0; place < image.axes.size(); ++place) {
    if (!image.axes[place].isSpatial) {
      contents.channels.push_back({image.axes[place].size, IsOfComponents(image, place)});
    }
  }
  return contents;
}

Image HeaderAfter(const Image& image, const Chain& chain, const Image* gridOwner) {
  const std::vector<Chain::Stage>& stages = chain.Stages();
  Image output = image.WithoutSamples();
  const PixelFormat format = chain.OutputFormat();
  output.type = chain.KeepsType() ? image.type : ToSampleType(format.type);
  if (std::any_of(stages.begin(), stages.end(),
                  [](const Chain::Stage& stage) { return stage.step->regrids; })) {
    TakeGrid(output, chain.OutputGrid(), gridOwner);
  }
  if (const std::optional<bool> components = chain.JoinsComponents()) {
    DropJoinedAxes(output, *components);
  }
  if (const Components components = stages.back().step->components; components != Components::One) {
    output.axes.insert(output.axes.begin(),
                       {format.components, false, KindOf(components, format.components)});
  }
  output.keepsQuantity = output.keepsQuantity && chain.KeepsQuantity();
  output.isLabels = chain.GivesLabels();
  if (image.isLabels && !(chain.GivesLabels() && chain.KeepsQuantity())) {
    output.palette.clear();
    DropSegmentKeys(output);
  }
  return output;
}

Image Coloured(const Image& image) {
  const std::vector<Colour>& palette = image.palette;
  const bool isOpaque =
      std::all_of(palette.begin(), palette.end(), [](const Colour& colour) { return colour[3] == 65535; });
  // A byte becomes 16 bits by being repeated, or by being shifted.
  const bool fitsBytes = std::all_of(palette.begin(), palette.end(), [](const Colour& colour) {
    return std::all_of(colour.begin(), colour.end(),
                       [](int part) { return part % 257 == 0 || part % 256 == 0; });
  });
  const int channels = isOpaque ? 3 : 4;
  Image colours = image.WithoutSamples();
  colours.type = fitsBytes ? SampleType::UInt8 : SampleType::UInt16;
  colours.axes.insert(colours.axes.begin(), {channels, false, isOpaque ? "RGB-color" : "RGBA-color"});
  colours.isLabels = false;
  colours.palette.clear();
  if (image.samples == nullptr) {
    return colours;
  }
  colours.Allocate();
  VisitSampleType(colours.type, [&](auto zero) {
    auto* out = reinterpret_cast<decltype(zero)*>(colours.samples);
    for (std::int64_t i = 0, count = image.SampleCount(); i < count; ++i) {
      const double label = SampleAt(image, i);
      if (!(label >= 0 && label < static_cast<double>(palette.size()))) {
        throw Error("it has the label " + FormatNumber(label) + ", for which its palette has no colour");
      }
      for (int channel = 0; channel < channels; ++channel) {
        *out++ = static_cast<decltype(zero)>(palette[static_cast<std::size_t>(label)][channel] >>
                                             (fitsBytes ? 8 : 0));
      }
    }
  });
  return colours;
}

} // namespace voxa::detail::formats
