#include "dicom/frames/Siemens.h"

#include <cmath>

#include "dicom/datasets/Attributes.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::formats::dicom {
namespace {

constexpr std::size_t kNameBytes = 64;
constexpr std::size_t kFieldBytes = kNameBytes + 20; // The fourth word after the name counts the items.
constexpr std::size_t kItemBytes = 16;

std::string_view UpToNull(std::string_view text) {
  return text.substr(0, text.find('\0'));
}

std::int64_t CountTiles(const DataSet& header) {
  const std::vector<double> inCsa = CsaNumbers(header[kSiemensCsaHeader].Bytes(), "NumberOfImagesInMosaic");
  const double count = header[kSiemensMosaicImages].Hint(inCsa.empty() ? 0 : inCsa[0]);
  if (!(count >= 1 && count <= 65535)) {
    throw Error("it is a Siemens mosaic without the private attributes that count its slices");
  }
  return static_cast<std::int64_t>(count);
}

} // namespace

std::vector<double> CsaNumbers(std::string_view csa, std::string_view name) {
  // The second version has a signature. In the first, each length includes the first field's count of items.
  const bool isSecondVersion = csa.substr(0, 4) == "SV10";
  const std::size_t start = isSecondVersion ? 16 : 8;
  for (std::size_t next = start; next + kFieldBytes <= csa.size();) {
    const bool isWanted = UpToNull(csa.substr(next, kNameBytes)) == name;
    auto items = Load<std::uint32_t>(csa, next + kNameBytes + 12);
    std::vector<double> numbers;
    for (next += kFieldBytes; items > 0; --items) {
      if (next + kItemBytes > csa.size()) {
        return {};
      }
      const std::size_t length = isSecondVersion ? Load<std::uint32_t>(csa, next + 4)
                                                 : Load<std::uint32_t>(csa, next) -
                                                       Load<std::uint32_t>(csa, start + kNameBytes + 12);
      next += kItemBytes;
      if (length > csa.size() - next) {
        return {};
      }
      if (const auto number = isWanted ? ParseDecimal(UpToNull(csa.substr(next, length))) : std::nullopt) {
        numbers.push_back(*number);
      }
      next += (length + 3) / 4 * 4;
    }
    if (isWanted) {
      return numbers;
    }
  }
  return {};
}

bool IsMosaic(const DataSet& header) {
  return ("\\" + std::string(header[kImageType].Text()) + "\\").find("\\MOSAIC\\") != std::string::npos;
}

std::vector<Frame> SplitMosaic(const DataSet& header, const Frame& whole) {
  const std::int64_t count = CountTiles(header);
  const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(static_cast<double>(count))));
  Plane plane = whole.plane;
  if (plane.columns % side != 0 || plane.rows % side != 0) {
    throw Error("it is a Siemens mosaic of " + std::to_string(count) +
                " slices, but its size is no multiple of " + std::to_string(side));
  }
  plane.columns /= side;
  plane.rows /= side;

  // The header places the whole mosaic so that its centre is the first slice's.
  Triple first = plane.position.value_or(Triple());
  first = Moved(first, plane.across,
                plane.spacing[0] * static_cast<double>(whole.plane.columns - plane.columns) / 2);
  first = Moved(first, plane.down, plane.spacing[1] * static_cast<double>(whole.plane.rows - plane.rows) / 2);

  // Only the private header says whether the slices go along the normal or against it.
  const std::vector<double> way = CsaNumbers(header[kSiemensCsaHeader].Bytes(), "SliceNormalVector");
  const bool isReversed = way.size() == 3 && Dot({way[0], way[1], way[2]}, plane.Normal()) < 0;
  const double gap = plane.gap != 0 ? plane.gap : plane.thickness;
  if (gap == 0) {
    throw Error("it is a Siemens mosaic that does not state the spacing of its slices");
  }

  std::vector<Frame> tiles(count, whole);
  for (std::int64_t tile = 0; tile < count; ++tile) {
    plane.position = Moved(first, plane.Normal(), static_cast<double>(isReversed ? -tile : tile) * gap);
    tiles[tile].plane = plane;
    tiles[tile].left = tile % side * plane.columns;
    tiles[tile].top = tile / side * plane.rows;
  }
  return tiles;
}

} // namespace voxa::detail::formats::dicom
