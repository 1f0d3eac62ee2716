#include "Filters/Pairing.h"

#include <algorithm>
#include <cmath>

namespace voxa::detail {
namespace {

constexpr double kTolerance = 1e-3;

std::string Listed(const Triple& values, int count, const char* separator) {
  std::string text;
  for (int axis = 0; axis < count; ++axis) {
    (text += axis == 0 ? "" : separator) += FormatNumber(values[axis] + 0);
  }
  return text;
}

/// How many of the grid's pixels the corners are apart, at most, along any of its axes.
double CornerDistance(const Grid& other, Grid grid, int axes) {
  grid.dimension = 3;
  const Affine toIndex = ToIndex(grid);
  const IndexToPoint toPoint = ToPoint(static_cast<const Geometry&>(other));
  double distance = 0;
  for (int corner = 0; corner < 1 << axes; ++corner) {
    Triple index{};
    for (int axis = 0; axis < axes; ++axis) {
      index[axis] = ((corner >> axis & 1) != 0 ? static_cast<double>(grid.size[axis]) : 0) - 0.5;
    }
    const Triple there = toIndex(toPoint(index));
    for (int axis = 0; axis < 3; ++axis) {
      distance = std::max(distance, std::abs(there[axis] - index[axis]));
    }
  }
  return distance;
}

std::string DescribeDirection(const Matrix& direction, int count) {
  std::string text;
  for (int row = 0; row < count; ++row) {
    (text += row == 0 ? "" : "; ") += Listed(direction[row], count, " ");
  }
  return text;
}

/// Without the axes of size 1.
std::vector<std::int64_t> Squeezed(std::vector<std::int64_t> sizes) {
  sizes.erase(std::remove(sizes.begin(), sizes.end(), 1), sizes.end());
  return sizes;
}

std::string DescribeVolumes(const std::vector<std::int64_t>& sizes) {
  std::string text;
  for (const std::int64_t size : sizes) {
    (text += text.empty() ? "" : " x ") += std::to_string(size);
  }
  return text.empty() ? "1" : text;
}

} // namespace

void RequireSameGrid(const std::string& name, const Grid& other, const Grid& grid) {
  const int count = std::max(other.dimension, grid.dimension);
  const auto refuse = [&](const std::string& what, const std::string& theirs, const std::string& ours) {
    throw ArgumentError(name + " is on another grid: its " + what + " is " + theirs +
                        ", but the image's is " + ours + "; resample one like the other first");
  };
  if (other.size != grid.size) {
    refuse("size", Listed(ToTriple(other.size), other.dimension, " x "),
           Listed(ToTriple(grid.size), grid.dimension, " x "));
  }
  const int axes = std::min(other.dimension, grid.dimension);
  const bool isIdentical =
      other.spacing == grid.spacing && other.origin == grid.origin && other.direction == grid.direction;
  if (isIdentical || CornerDistance(other, grid, axes) <= kTolerance) {
    return;
  }
  // The first that would be enough by itself is named.
  Grid changed = grid;
  changed.spacing = other.spacing;
  if (CornerDistance(changed, grid, axes) > kTolerance / 2) {
    refuse("spacing", Listed(other.spacing, count, " x "), Listed(grid.spacing, count, " x "));
  }
  changed.direction = other.direction;
  if (CornerDistance(changed, grid, axes) > kTolerance / 2) {
    refuse("direction", DescribeDirection(other.direction, count), DescribeDirection(grid.direction, count));
  }
  const int space = other.origin[2] != grid.origin[2] ? 3 : count;
  refuse("origin", Listed(other.origin, space, ", "), Listed(grid.origin, space, ", "));
}

void RequireSameVolumes(const std::string& name, const PairedImage& image, const Contents& contents) {
  std::vector<std::int64_t> own(contents.channels.size());
  std::transform(contents.channels.begin(), contents.channels.end(), own.begin(),
                 [](const ChannelAxis& channel) { return channel.size; });
  own = Squeezed(own);
  if (const std::vector<std::int64_t> theirs = Squeezed(image.channels); !theirs.empty() && theirs != own) {
    throw ArgumentError(name + " has " + DescribeVolumes(theirs) +
                        " volumes or components, but the image has " + DescribeVolumes(own) +
                        "; it must have one, or the same");
  }
}

std::int64_t JoinChannels(std::optional<bool> joinsComponents, StepContext& context) {
  const std::vector<ChannelAxis>& channels = context.contents.channels;
  const auto has = [&](bool components) {
    return std::any_of(channels.begin(), channels.end(),
                       [=](const ChannelAxis& channel) { return channel.holdsComponents == components; });
  };
  if (!joinsComponents && has(true) && has(false)) {
    throw ArgumentError("the image has both components and a series, so across must say which");
  }
  const bool components = joinsComponents.value_or(has(true));
  if (!has(components)) {
    throw ArgumentError(!joinsComponents ? "the image has no axis of components or time to reduce"
                        : components     ? "the image has no components"
                                         : "the image is no series");
  }
  std::int64_t count = 1;
  for (const ChannelAxis& channel : channels) {
    count *= channel.holdsComponents == components ? channel.size : 1;
  }
  context.joinsComponents = components;
  return count;
}

Array UseVolumes(const std::string& name, const PairedImage& image, StepContext& context) {
  RequireSameVolumes(name, image, context.contents);
  context.paired.push_back(image.volumes);
  return {{{image.Type()}, image.grid.Bounds()}};
}

Array UsePaired(const std::string& name, const PairedImage& image, const Grid& grid, StepContext& context) {
  RequireSameGrid(name, image.grid, grid);
  return UseVolumes(name, image, context);
}

} // namespace voxa::detail
