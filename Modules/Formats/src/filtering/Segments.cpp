#include "filtering/Segments.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <string>

#include "Filters/Steps.h"

namespace voxa::detail::formats {
namespace {

/// "Segment12_" for a key of that segment, and otherwise empty.
std::string SegmentPrefix(const std::string& key) {
  const std::string word = "Segment";
  const std::size_t end = key.find_first_not_of("0123456789", word.size());
  const bool matches =
      key.rfind(word, 0) == 0 && end != std::string::npos && end > word.size() && key[end] == '_';
  return matches ? key.substr(0, end + 1) : "";
}

bool IsSegmentKey(const KeyValues::value_type& pair) {
  return !SegmentPrefix(pair.first).empty() || pair.first.rfind("Segmentation_", 0) == 0;
}

std::optional<std::int64_t> NumberAt(const Image& image, const std::string& key) {
  const auto pair = std::find_if(image.keyValues.begin(), image.keyValues.end(),
                                 [&](const auto& candidate) { return candidate.first == key; });
  return pair == image.keyValues.end() ? std::nullopt
                                       : std::optional(std::strtoll(pair->second.c_str(), nullptr, 10));
}

/// By layer and label.
using Boxes = std::map<std::pair<std::int64_t, double>, Box>;

Boxes FindBoxes(const Image& image) {
  Extent strides{};
  std::int64_t layers = 1;
  std::int64_t layerStride = 0;
  for (std::size_t axis = 0, spatial = 0; axis < image.axes.size(); ++axis) {
    (image.axes[axis].isSpatial ? strides[spatial++] : layerStride) = image.Strides()[axis];
    layers = image.axes[axis].isSpatial ? layers : image.axes[axis].size;
  }
  const Extent size = image.Size();
  Boxes boxes;
  VisitSampleType(image.type, [&](auto zero) {
    for (std::int64_t line = 0; line < layers * size[1] * size[2]; ++line) {
      const std::int64_t layer = line % layers;
      const std::int64_t y = line / layers % size[1];
      const std::int64_t z = line / layers / size[1];
      const auto* row = reinterpret_cast<const decltype(zero)*>(image.samples) + layer * layerStride +
                        y * strides[1] + z * strides[2];
      for (std::int64_t x = 0, end = 1; x < size[0]; x = end++) {
        const auto label = row[x * strides[0]];
        while (end < size[0] && row[end * strides[0]] == label) {
          ++end;
        }
        if (label > 0) {
          Box& box = boxes[{layer, static_cast<double>(label)}];
          box = Enclose(box, {{x, y, z}, {end - x, 1, 1}});
        }
      }
    }
  });
  return boxes;
}

/// The first and last index along each axis. An empty box gives 0 and -1.
std::string FormatExtent(const Box& box, const char* separator) {
  std::string text;
  for (int axis = 0; axis < 3; ++axis) {
    text += (axis == 0 ? "" : separator) + std::to_string(box.start[axis]) + separator +
            std::to_string(box.End(axis) - 1);
  }
  return text;
}

/// In an older file a segment names neither its layer nor its label, and has a layer to itself.
Box ExtentOf(const std::string& prefix, const Image& image, const Boxes& boxes) {
  const std::int64_t number = std::strtoll(prefix.c_str() + std::string("Segment").size(), nullptr, 10);
  const std::optional<std::int64_t> label = NumberAt(image, prefix + "LabelValue");
  const std::int64_t layer =
      NumberAt(image, prefix + "Layer").value_or(image.SamplesPerPixel() > 1 ? number : 0);
  Box extent;
  for (const auto& [key, box] : boxes) {
    if (key.first == layer && (!label || key.second == static_cast<double>(*label))) {
      extent = Enclose(extent, box);
    }
  }
  return extent;
}

/// Whether the text is an extent within the image that has the whole box in it.
bool Encloses(const std::string& text, const Box& box, const Extent& size) {
  std::istringstream numbers(text);
  for (int axis = 0; axis < 3; ++axis) {
    std::int64_t first = 0;
    std::int64_t last = 0;
    if (!(numbers >> first >> last) || first < 0 || last >= size[axis] ||
        (box.Pixels() > 0 && (first > box.start[axis] || last < box.End(axis) - 1))) {
      return false;
    }
  }
  return true;
}

/// The matrix from indices to RAS, row by row, and then the extent.
std::string FormatGeometry(const Image& image) {
  const Geometry& geometry = image.geometry;
  std::string text;
  for (int row = 0; row < 3; ++row) {
    const double sign = row < 2 ? -1 : 1;
    for (int axis = 0; axis < 4; ++axis) {
      const double entry =
          axis < 3 ? geometry.direction[row][axis] * geometry.spacing[axis] : geometry.origin[row];
      text += FormatNumber(sign * entry + 0.0) + ";";
    }
  }
  return text + "0;0;0;1;" + FormatExtent({{}, image.Size()}, ";") + ";";
}

/// The parameters are a list of "name|value|description&".
void UpdateReferenceGeometry(std::string& parameters, const Image& image) {
  const std::string name = "Reference image geometry|";
  if (const std::size_t found = parameters.find(name); found != std::string::npos) {
    const std::size_t start = found + name.size();
    parameters.replace(start, parameters.find_first_of("|&", start) - start, FormatGeometry(image));
  }
}

} // namespace

bool HasSegmentKeys(const Image& image) {
  return std::any_of(image.keyValues.begin(), image.keyValues.end(), IsSegmentKey);
}

std::map<double, std::string> SegmentNames(const Image& image) {
  std::map<double, std::string> names;
  for (const auto& [key, value] : image.keyValues) {
    if (const std::string prefix = SegmentPrefix(key); !prefix.empty() && key == prefix + "Name") {
      names.emplace(NumberAt(image, prefix + "LabelValue").value_or(1), value);
    }
  }
  return names;
}

void UpdateSegmentKeys(Image& image, LooseExtents loose) {
  std::optional<Boxes> boxes;
  for (auto& [key, value] : image.keyValues) {
    if (const std::string prefix = SegmentPrefix(key); !prefix.empty() && key == prefix + "Extent") {
      if (!boxes) {
        boxes = FindBoxes(image);
      }
      const Box extent = ExtentOf(prefix, image, *boxes);
      if (loose == LooseExtents::Tighten || !Encloses(value, extent, image.Size())) {
        value = FormatExtent(extent, " ");
      }
    } else if (image.isRegridded && key == "Segmentation_ReferenceImageExtentOffset") {
      value = "0 0 0";
    } else if (image.isRegridded && key == "Segmentation_ConversionParameters") {
      UpdateReferenceGeometry(value, image);
    }
  }
}

void DropSegmentKeys(Image& image) {
  KeyValues& pairs = image.keyValues;
  pairs.erase(std::remove_if(pairs.begin(), pairs.end(), IsSegmentKey), pairs.end());
}

} // namespace voxa::detail::formats
