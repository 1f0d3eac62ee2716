#include "preview/Planes.h"

#include <algorithm>
#include <cmath>

#include "Samples.h"

namespace voxa::detail::cli {
namespace {

/// One of the image's spatial axes, as a plane runs along it.
struct Way {
  int axis;
  bool isReversed;
};

Plane Cut(const Image& image, const std::array<Way, 2>& ways) {
  std::vector<std::int64_t> strides;
  Axis components;
  std::int64_t componentStride = 0;
  for (std::size_t axis = 0; axis < image.axes.size(); ++axis) {
    if (image.axes[axis].isSpatial) {
      strides.push_back(image.Strides()[axis]);
    } else if (image.axes[axis].HoldsComponents() && componentStride == 0) {
      components = image.axes[axis];
      componentStride = image.Strides()[axis];
    }
  }
  strides.resize(3);

  const Extent size = image.Size();
  Plane plane{{size[ways[0].axis], size[ways[1].axis]},
              {image.geometry.spacing[ways[0].axis], image.geometry.spacing[ways[1].axis]},
              components.kind.rfind("RGB", 0) == 0 || !image.palette.empty() ? 3 : 1,
              {}};
  Extent index = {size[0] / 2, size[1] / 2, size[2] / 2};
  for (std::int64_t pixel = 0; pixel < plane.size[0] * plane.size[1]; ++pixel) {
    const std::array<std::int64_t, 2> place = {pixel % plane.size[0], pixel / plane.size[0]};
    for (const int side : {0, 1}) {
      index[ways[side].axis] = ways[side].isReversed ? plane.size[side] - 1 - place[side] : place[side];
    }
    const std::int64_t offset = index[0] * strides[0] + index[1] * strides[1] + index[2] * strides[2];
    if (!image.palette.empty()) {
      const double label = SampleAt(image, offset);
      const bool isListed = label >= 0 && label < static_cast<double>(image.palette.size());
      const Colour colour = isListed ? image.palette[static_cast<std::size_t>(label)] : Colour{};
      for (int channel = 0; channel < plane.channels; ++channel) {
        plane.values.push_back(colour[channel] / 257.0);
      }
    } else if (plane.channels == components.size || plane.channels == 3) {
      for (int channel = 0; channel < plane.channels; ++channel) {
        plane.values.push_back(SampleAt(image, offset + channel * componentStride));
      }
    } else {
      double length = 0;
      for (std::int64_t component = 0; component < components.size; ++component) {
        length = std::hypot(length, SampleAt(image, offset + component * componentStride));
      }
      plane.values.push_back(length);
    }
  }
  return plane;
}

Plane Named(Plane plane, const char* caption, const std::string& sides) {
  plane.caption = caption;
  plane.sides = sides;
  return plane;
}

} // namespace

std::vector<Plane> CutPlanes(const Image& image) {
  const Matrix& direction = image.geometry.direction;
  const std::array<int, 3> axes = NearestAxes(direction);
  if (image.Size()[2] == 1) {
    // It is shown as it is stored. A mere picture has no sides.
    const auto row = std::find(axes.begin(), axes.end(), 0) - axes.begin();
    const std::string sides = std::string("RLRAPAISI").substr(3 * row + (direction[row][0] < 0 ? 1 : 0), 2);
    return {Named(Cut(image, {{{0, false}, {1, false}}}), "", image.NeedsThreeDimensions() ? sides : "")};
  }
  const Way left = {axes[0], direction[0][axes[0]] < 0};
  const Way posterior = {axes[1], direction[1][axes[1]] < 0};
  const Way down = {axes[2], direction[2][axes[2]] > 0};
  return {Named(Cut(image, {left, posterior}), "AXIAL", "RL"),
          Named(Cut(image, {left, down}), "CORONAL", "RL"),
          Named(Cut(image, {posterior, down}), "SAGITTAL", "AP")};
}

void Overlay(std::vector<Plane>& planes, Image labels) {
  labels.palette.clear();
  for (Axis& axis : labels.axes) {
    axis.kind = axis.HoldsComponents() ? "vector" : axis.kind;
  }
  std::vector<Plane> cuts = CutPlanes(labels);
  for (std::size_t place = 0; place < planes.size(); ++place) {
    planes[place].labels = std::move(cuts.at(place).values);
  }
}

} // namespace voxa::detail::cli
