#include "Images.h"

#include <stdexcept>

namespace voxa::testing {
namespace {

template <unsigned int VDimension>
void Set(itk::ImageBase<VDimension>& image, const Geometry& geometry) {
  image.SetLargestPossibleRegion(ToRegion<VDimension>(geometry.largest));
  image.SetSpacing(geometry.spacing.data());
  image.SetOrigin(geometry.origin.data());
  typename itk::ImageBase<VDimension>::DirectionType direction;
  for (unsigned int row = 0; row < VDimension; ++row) {
    std::copy_n(geometry.direction[row].begin(), VDimension, direction[row]);
  }
  image.SetDirection(direction);
}

template <unsigned int VDimension>
Geometry Get(const itk::ImageBase<VDimension>& image) {
  Geometry geometry{detail::ToBox(image.GetLargestPossibleRegion()), detail::PerAxis(image.GetSpacing(), 1.0),
                    detail::PerAxis<double>(image.GetOrigin())};
  for (unsigned int row = 0; row < VDimension; ++row) {
    std::copy_n(image.GetDirection()[row], VDimension, geometry.direction[row].begin());
  }
  return geometry;
}

/// Calls `copy(pixels, offset into the picture, count)` for each row of the box.
template <typename Copy>
void ForEachRow(const detail::Volume& buffer, const Box& box, const Box& pictureBox, const Copy& copy) {
  if (buffer.host == nullptr || !buffer.box.Contains(box)) {
    throw std::logic_error("the image does not hold " + ToString(box));
  }
  detail::VisitPixelType(buffer.format.type, [&](auto zero) {
    ForEachIndex({box.start, {1, box.size[1], box.size[2]}}, [&](const Extent& index) {
      copy(reinterpret_cast<decltype(zero)*>(buffer.At(index)),
           pictureBox.Offset(index) * buffer.format.components, box.size[0] * buffer.format.components);
    });
  });
}

} // namespace

void SetGeometry(itk::DataObject& image, const Geometry& geometry) {
  auto* flat = dynamic_cast<itk::ImageBase<2>*>(&image);
  flat != nullptr ? Set(*flat, geometry) : Set(dynamic_cast<itk::ImageBase<3>&>(image), geometry);
}

Geometry GetGeometry(const itk::DataObject& image) {
  const auto* flat = dynamic_cast<const itk::ImageBase<2>*>(&image);
  return flat != nullptr ? Get(*flat) : Get(dynamic_cast<const itk::ImageBase<3>&>(image));
}

void CopyToImage(const Picture& picture, const Box& box, const detail::Volume& buffer) {
  ForEachRow(buffer, box, picture.box, [&](auto* pixels, std::int64_t offset, std::int64_t count) {
    std::transform(&picture.values[offset], &picture.values[offset] + count, pixels,
                   detail::ConvertPixel<std::remove_pointer_t<decltype(pixels)>, double>);
  });
}

void CopyFromImage(const detail::Volume& buffer, const Box& box, Picture& picture) {
  picture.format = buffer.format;
  picture.values.resize(picture.box.Pixels() * buffer.format.components);
  ForEachRow(buffer, box, picture.box, [&](const auto* pixels, std::int64_t offset, std::int64_t count) {
    std::copy_n(pixels, count, &picture.values[offset]);
  });
}

Picture ToPicture(const detail::ImagePort& port, int dimension) {
  Picture picture{dimension, {}, GetGeometry(*port.image), port.buffered.box, {}};
  CopyFromImage(port.buffered, picture.box, picture);
  return picture;
}

} // namespace voxa::testing
