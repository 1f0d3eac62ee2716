#include "dicom/frames/Plane.h"

#include <cmath>
#include <numeric>

#include "dicom/datasets/Attributes.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::formats::dicom {
namespace {

constexpr double kLongest = 1e9; // In mm. Sums and products of such lengths stay finite.

std::vector<double> Bounded(std::vector<double> numbers, const Value& value) {
  if (std::any_of(numbers.begin(), numbers.end(),
                  [](double number) { return std::abs(number) > kLongest; })) {
    throw Error(std::string("its ") + value.Name() + " is out of range");
  }
  return numbers;
}

double LengthHint(const Value& value) {
  return Bounded({value.Hint()}, value)[0];
}

/// The spacing that an ultrasound image's regions state, if those that measure lengths agree on it.
std::optional<std::array<double, 2>> UltrasoundSpacing(const Value& regions) {
  constexpr double kCentimetres = 3;
  std::optional<std::array<double, 2>> agreed;
  for (const DataSet& region : regions.Items()) {
    const std::array spacing = {10 * std::abs(LengthHint(region[kPhysicalDeltaX])),
                                10 * std::abs(LengthHint(region[kPhysicalDeltaY]))};
    if (region[kPhysicalUnitsX].Hint() == kCentimetres && region[kPhysicalUnitsY].Hint() == kCentimetres &&
        spacing[0] > 0 && spacing[1] > 0) {
      if (agreed &&
          std::abs((*agreed)[0] / spacing[0] - 1) + std::abs((*agreed)[1] / spacing[1] - 1) > 1e-4) {
        return std::nullopt;
      }
      agreed = spacing;
    }
  }
  return agreed;
}

void ReadSpacing(const FrameAttributes& attributes, Plane& plane) {
  for (const Attribute& attribute :
       {kPixelSpacing, kImagerPixelSpacing, kImagePlanePixelSpacing, kNominalScannedPixelSpacing}) {
    // The gap between rows comes first. Some writers give one number for both, or 0 for none.
    const std::vector<double> gaps = Bounded(attributes[attribute].Numbers(), attributes[attribute]);
    if (!gaps.empty() && gaps.size() <= 2 && gaps.front() != 0 && gaps.back() != 0) {
      plane.spacing = {std::abs(gaps.back()), std::abs(gaps.front())};
      plane.isMeasured = true;
      return;
    }
  }
  if (const auto spacing = UltrasoundSpacing(attributes[kUltrasoundRegions])) {
    plane.spacing = *spacing;
    plane.isMeasured = true;
  } else if (const std::vector<double> ratio = attributes[kPixelAspectRatio].Hints();
             ratio.size() == 2 && std::min(ratio[0], ratio[1]) >= 1 && ratio[0] < kLongest) {
    plane.spacing = {1, ratio[0] / ratio[1]};
  }
}

void ReadOrientation(const Value& value, Plane& plane) {
  const std::vector<double> cosines = Bounded(value.Numbers(6), value);
  if (std::all_of(cosines.begin(), cosines.end(), [](double cosine) { return cosine == 0; })) {
    return;
  }
  plane.across = Normalised({cosines[0], cosines[1], cosines[2]});
  plane.down = Normalised({cosines[3], cosines[4], cosines[5]});
  if (Length(Cross(plane.across, plane.down)) < 0.5) {
    throw Error(std::string("its ") + value.Name() + " does not span a plane");
  }
}

/// One number for each frame, if the file has the attribute.
std::vector<double> ForEachFrame(const Value& value, std::size_t frames) {
  std::vector<double> numbers = Bounded(value.Numbers(), value);
  if (!numbers.empty() && numbers.size() < frames) {
    throw Error(std::string("its ") + value.Name() + " places " + std::to_string(numbers.size()) +
                " of its " + std::to_string(frames) + " frames");
  }
  return numbers;
}

/// Whether the header says that time passes, or that a camera moves, from one frame to the next.
bool AreViewsOfOnePlace(const DataSet& header) {
  if (header[kSpacingBetweenSlices].Hint() != 0 && header[kImagePosition]) {
    return false; // Converters write a frame time into volumes too, where the class requires one.
  }
  // Groups and elements, by turns.
  const std::vector<double> pointers = header[kFrameIncrementPointer].Hints();
  constexpr double kNuclearMedicineGroup = 0x0054;
  return header[kFrameTime] || header[kFrameTimeVector] ||
         (!pointers.empty() && pointers[0] == kNuclearMedicineGroup) ||
         header[kPerFrameFunctionalGroups].Items().size() > 1;
}

/// Along the normal, from any common start. Empty if the frames are no slices.
std::vector<double> HeightsOfFrames(const DataSet& header, std::size_t frames) {
  // A dose's offsets start at 0 or at the first frame's z (PS3.3 C.8.8.3.2), and either way grow alike.
  for (const Attribute& attribute : {kGridFrameOffsetVector, kSliceLocationVector}) {
    if (std::vector<double> heights = ForEachFrame(header[attribute], frames); !heights.empty()) {
      return heights;
    }
  }
  std::vector<double> heights = ForEachFrame(header[kSliceVector], frames);
  const FrameAttributes first(header, 0);
  const double gap = LengthHint(first[kSpacingBetweenSlices]); // Negative if they go against the normal.
  const double thickness = std::abs(LengthHint(first[kSliceThickness]));
  if (heights.empty() && !AreViewsOfOnePlace(header)) {
    heights.resize(frames);
    std::iota(heights.begin(), heights.end(), 0.0);
  }
  for (double& height : heights) {
    height *= gap != 0 ? gap : thickness != 0 ? thickness : 1;
  }
  return heights;
}

} // namespace

Plane ReadPlane(const FrameAttributes& attributes, const Encoding& encoding) {
  Plane plane;
  plane.columns = encoding.columns;
  plane.rows = encoding.rows;
  ReadSpacing(attributes, plane);
  ReadOrientation(attributes.FirstOf({kImageOrientation, kVolumeOrientation}), plane);
  const Value position = attributes.FirstOf({kImagePosition, kVolumePosition});
  if (const std::vector<double> point = Bounded(position.Numbers(3), position); !point.empty()) {
    plane.position = {point[0], point[1], point[2]};
  } else if (!attributes[kSliceLocation].Hints().empty()) {
    plane.position = Moved({}, plane.Normal(), LengthHint(attributes[kSliceLocation]));
  }
  plane.gap = std::abs(LengthHint(attributes[kSpacingBetweenSlices]));
  plane.thickness = std::abs(LengthHint(attributes[kSliceThickness]));
  return plane;
}

bool SpreadFrames(const DataSet& header, std::vector<Frame>& frames) {
  const std::vector<DataSet>& groups = header[kPerFrameFunctionalGroups].Items();
  for (const DataSet* group : groups.empty() ? std::vector<const DataSet*>() : groups[0].NestedItems()) {
    if ((*group)[kImagePosition] || (*group)[kVolumePosition]) {
      if (!std::all_of(frames.begin(), frames.end(),
                       [](const Frame& frame) { return frame.plane.position; })) {
        throw Error("some of its frames have no position");
      }
      return true;
    }
  }
  const std::vector<double> heights = HeightsOfFrames(header, frames.size());
  for (std::size_t index = 0; index < frames.size() && !heights.empty(); ++index) {
    Plane& plane = frames[index].plane;
    plane.position = Moved(plane.position.value_or(Triple()), plane.Normal(), heights[index] - heights[0]);
  }
  return !heights.empty();
}

} // namespace voxa::detail::formats::dicom
