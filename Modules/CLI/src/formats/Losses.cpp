#include "formats/Losses.h"

#include <algorithm>
#include <cmath>

#include "Messages.h"

namespace voxa::detail::cli {
namespace {

/// NIfTI and TIFF store geometry as float, which is no loss worth a warning.
bool Differ(double a, double b, double scale) {
  return !(std::abs(a - b) <= 1e-5 * scale);
}

void AddGeometry(const Image& image, const Geometry& written, std::vector<std::string>& losses) {
  const Geometry& geometry = image.geometry;
  bool losesSpacing = false;
  bool losesOrigin = false;
  bool losesDirection = false;
  for (int axis = 0; axis < 3; ++axis) {
    losesOrigin |= Differ(geometry.origin[axis], written.origin[axis],
                          std::abs(geometry.origin[axis]) + geometry.spacing[0]);
    for (int row = 0; row < 3 && axis < image.Dimension(); ++row) {
      losesSpacing |= Differ(geometry.spacing[axis], written.spacing[axis], geometry.spacing[axis]);
      losesDirection |= Differ(geometry.direction[row][axis], written.direction[row][axis], 10);
    }
  }
  for (const auto& [isLost, name] : {std::pair(losesSpacing, "the spacing"),
                                     {losesOrigin, "the origin"},
                                     {losesDirection, "the direction"}}) {
    if (isLost) {
      losses.emplace_back(name);
    }
  }
}

/// What only NRRD has a place for.
void AddNrrdFields(const Nrrd& nrrd, std::vector<std::string>& losses) {
  const auto add = [&](const std::string& name, const char* text) {
    const std::string loss = name + " (" + (text != nullptr ? text : "") + ")";
    const bool isImplied = text == nullptr || *text == '\0' || std::string(text) == "mm";
    if (!isImplied && std::find(losses.begin(), losses.end(), loss) == losses.end()) {
      losses.push_back(loss);
    }
  };
  for (const char* unit : nrrd.spaceUnits) {
    add("the space units", unit);
  }
  add("the sample units", nrrd.sampleUnits);
  add("the content", nrrd.content);
  for (unsigned axis = 0; axis < nrrd.dim; ++axis) {
    add("the axis units", nrrd.axis[axis].units);
    add("the axis label", nrrd.axis[axis].label);
    const double thickness = nrrd.axis[axis].thickness;
    add("the thickness", std::isfinite(thickness) ? FormatNumber(thickness).c_str() : nullptr);
  }
  if (std::isfinite(nrrd.measurementFrame[0][0])) {
    losses.emplace_back("the measurement frame");
  }
}

void AddKeyValues(const Image& image, const Image& written, std::vector<std::string>& losses) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> keys;
  for (const auto& pair : image.keyValues) {
    const auto hasKey = [&](const auto& other) { return other.first == pair.first; };
    if (std::none_of(written.keyValues.begin(), written.keyValues.end(), hasKey)) {
      keys.push_back(pair.first);
    }
  }
  const std::size_t more = keys.size() - std::min(keys.size(), kMostNamed);
  keys.resize(keys.size() - more);
  if (!keys.empty()) {
    losses.push_back("the key/value pairs " + Join(keys, ", ") +
                     (more == 0 ? "" : " and " + std::to_string(more) + " more"));
  }
}

} // namespace

std::vector<std::string> FindLosses(const Image& image, const Image& written) {
  std::vector<std::string> losses;
  AddGeometry(image, written.geometry, losses);
  for (const Axis& axis : image.axes) {
    const auto isAlike = [&](const Axis& other) { return other.kind == axis.kind; };
    if (!axis.isSpatial && !axis.kind.empty() &&
        std::none_of(written.axes.begin(), written.axes.end(), isAlike)) {
      losses.push_back("the axis kind (" + axis.kind + ")");
    }
  }
  if (image.nrrd && !written.nrrd) {
    AddNrrdFields(*image.nrrd, losses);
  }
  AddKeyValues(image, written, losses);
  return losses;
}

} // namespace voxa::detail::cli
