#include "preview/Preview.h"

#include <algorithm>
#include <cmath>

#include "preview/Letters.h"

namespace voxa::detail::cli {
namespace {

constexpr double kLongestSide = 384; // Of a plane, in the picture's pixels.
constexpr std::int64_t kGap = 6;
constexpr std::int64_t kCaptionHeight = kLetterHeight + kGap;

/// The values that are drawn black and white. A few outliers, such as metal in a CT, are left beyond them.
std::pair<double, double> Window(const std::vector<Plane>& planes) {
  std::vector<double> values;
  for (const Plane& plane : planes) {
    std::copy_if(plane.values.begin(), plane.values.end(), std::back_inserter(values),
                 [](double value) { return std::isfinite(value); });
  }
  if (values.empty()) {
    return {0, 1};
  }
  std::sort(values.begin(), values.end());
  const std::size_t outliers = values.size() / 200;
  const std::pair<double, double> usual = {values[outliers], values[values.size() - 1 - outliers]};
  return usual.first < usual.second ? usual : std::pair(values.front(), values.back());
}

/// One channel of a label's colour, from 0 to 1. Label 1 is red, and the hues of the others follow at the
/// golden angle.
double Tint(double label, std::int64_t channel) {
  const double hue = 6 * std::fmod(std::abs(label - 1) * 0.381966, 1);
  return std::clamp(std::abs(std::fmod(hue + 6 - 2 * static_cast<double>(channel), 6) - 3) - 1, 0.0, 1.0);
}

/// Fills a rectangle of the picture with the plane.
void Paint(const Plane& plane, const std::pair<double, double>& window, const Box& place, Image& picture) {
  const std::int64_t channels = picture.axes[0].size;
  for (std::int64_t y = 0; y < place.size[1]; ++y) {
    for (std::int64_t x = 0; x < place.size[0]; ++x) {
      const std::int64_t row = (2 * y + 1) * plane.size[1] / (2 * place.size[1]);
      const std::int64_t column = (2 * x + 1) * plane.size[0] / (2 * place.size[0]);
      const double* values = &plane.values[(row * plane.size[0] + column) * plane.channels];
      std::byte* pixel =
          picture.samples + ((place.start[1] + y) * picture.axes[1].size + place.start[0] + x) * channels;
      const double label = plane.labels.empty() ? 0 : plane.labels[row * plane.size[0] + column];
      for (std::int64_t channel = 0; channel < channels; ++channel) {
        const double share =
            (values[channel % plane.channels] - window.first) / (window.second - window.first);
        double level = share > 0 ? std::min(share, 1.0) : 0;
        level = label != 0 && std::isfinite(label) ? (level + Tint(label, channel)) / 2 : level;
        pixel[channel] = static_cast<std::byte>(std::lround(255 * level));
      }
    }
  }
}

} // namespace

Image DrawPreview(const std::vector<Plane>& before, const std::vector<Plane>& after, bool sharesWindow) {
  std::vector<Plane> planes = before;
  planes.insert(planes.end(), after.begin(), after.end());
  const bool isOneRow = planes.size() <= 3;
  const std::size_t columns = std::min<std::size_t>(planes.size(), 3);
  const auto length = [](const Plane& plane, int side) {
    return static_cast<double>(plane.size[side]) * plane.spacing[side];
  };
  double longest = 0;
  int channels = 1;
  for (const Plane& plane : planes) {
    longest = std::max({longest, length(plane, 0), length(plane, 1)});
    channels = std::max(channels, plane.labels.empty() ? plane.channels : 3);
  }

  // Each plane is centred in a cell of the grid.
  std::vector<Extent> sizes;
  Extent cell = {20 * kLetterWidth, 0, 1};
  for (const Plane& plane : planes) {
    Extent& size = sizes.emplace_back();
    for (const int side : {0, 1}) {
      size[side] = std::max<std::int64_t>(1, std::llround(length(plane, side) / longest * kLongestSide));
      cell[side] = std::max(cell[side], size[side] + kGap);
    }
  }
  cell[1] += kCaptionHeight;
  Image picture;
  picture.axes = {{channels, false, channels == 3 ? "RGB-color" : "scalar"},
                  {cell[0] * static_cast<std::int64_t>(columns), true, ""},
                  {cell[1] * (isOneRow ? 1 : 2), true, ""}};
  picture.Allocate();
  std::fill_n(picture.samples, picture.Bytes(), std::byte{0});
  const std::array windows = {Window(before), Window(sharesWindow ? before : after)};
  for (std::size_t index = 0; index < planes.size(); ++index) {
    const bool isAfter = index >= before.size();
    const Plane& plane = planes[index];
    const std::size_t slot = isAfter && !isOneRow ? 3 + index - before.size() : index;
    const std::int64_t left = static_cast<std::int64_t>(slot % columns) * cell[0];
    const std::int64_t top = static_cast<std::int64_t>(slot / columns) * cell[1];
    const Box place = {
        {left + (cell[0] - sizes[index][0]) / 2, top + (kCaptionHeight + cell[1] - sizes[index][1]) / 2, 0},
        sizes[index]};
    Paint(plane, windows[isAfter ? 1 : 0], place, picture);

    const std::string stage = after.empty() ? "" : isAfter ? "AFTER" : "BEFORE";
    DrawCentred(stage + (stage.empty() || plane.caption.empty() ? "" : ": ") + plane.caption,
                left + cell[0] / 2, top + kGap, picture);
    if (!plane.sides.empty()) {
      DrawCentred(plane.sides.substr(0, 1), left + kLetterWidth, top + kGap, picture);
      DrawCentred(plane.sides.substr(1), left + cell[0] - kLetterWidth, top + kGap, picture);
    }
  }
  if (channels == 1) {
    picture.axes.erase(picture.axes.begin());
  }
  return picture;
}

std::vector<Plane> InTwoColours(const std::vector<Plane>& first, const std::vector<Plane>& second) {
  const std::array windows = {Window(first), Window(second)};
  std::vector<Plane> planes = second;
  for (std::size_t index = 0; index < planes.size(); ++index) {
    Plane& plane = planes[index];
    plane.channels = 3;
    plane.values.resize(3 * first[index].values.size());
    for (std::size_t sample = 0; sample < plane.values.size(); ++sample) {
      const std::size_t side = sample % 3 == 1 ? 1 : 0;
      const auto [black, white] = windows[side];
      const double share = ((side == 0 ? first : second)[index].values[sample / 3] - black) / (white - black);
      plane.values[sample] = share > 0 ? std::min(share, 1.0) : 0;
    }
  }
  return planes;
}

} // namespace voxa::detail::cli
