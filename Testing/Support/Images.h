#pragma once

#include <itkImage.h>
#include <itkImageSource.h>

#include "CommonTemplates.h"
#include "Picture.h"
#include "voxa/detail/ImageAccess.h"

/// Between pictures and ITK images.
namespace voxa::testing {

template <unsigned int VDimension>
itk::ImageRegion<VDimension> ToRegion(const Box& box) {
  itk::ImageRegion<VDimension> region;
  for (unsigned int axis = 0; axis < VDimension; ++axis) {
    region.SetIndex(axis, box.start[axis]);
    region.SetSize(axis, box.size[axis]);
  }
  return region;
}

void SetGeometry(itk::DataObject& image, const Geometry& geometry);
Geometry GetGeometry(const itk::DataObject& image);

/// Each copies `box` between a picture and an image's buffer.
void CopyToImage(const Picture& picture, const Box& box, const detail::Volume& buffer);
void CopyFromImage(const detail::Volume& buffer, const Box& box, Picture& picture);

/// The buffered region, as the host holds it now.
Picture ToPicture(const detail::ImagePort& port, int dimension);

template <typename TImage>
Picture ToPicture(const TImage& image) {
  return ToPicture(detail::MakePort(image), TImage::ImageDimension);
}

template <typename TImage>
typename TImage::Pointer ToImage(const Picture& picture) {
  auto image = TImage::New();
  SetGeometry(*image, picture.geometry);
  image->SetRegions(image->GetLargestPossibleRegion());
  image->Allocate();
  CopyToImage(picture, picture.box, detail::MakePort(*image).buffered);
  return image;
}

/// Seeded noise on a plain grid.
template <typename TImage>
typename TImage::Pointer NoiseImage(const Extent& size, std::uint64_t seed = 1) {
  Random random(seed);
  return ToImage<TImage>(RandomPicture(random, TImage::ImageDimension, *detail::ImageLayout<TImage>::kType,
                                       {{{}, size}}, Content::Noise));
}

/// Buffers only what is requested of it, as a streaming reader does.
template <typename TImage>
class PictureSource final : public itk::ImageSource<TImage> {
public:
  static itk::SmartPointer<PictureSource> New(const Picture& picture) {
    itk::SmartPointer<PictureSource> source = new PictureSource(picture);
    source->UnRegister();
    return source;
  }

private:
  explicit PictureSource(const Picture& picture) : m_Picture(picture) {}

  void GenerateOutputInformation() override { SetGeometry(*this->GetOutput(), m_Picture.geometry); }

  void GenerateData() override {
    this->AllocateOutputs();
    const detail::Volume buffer = detail::MakePort(*this->GetOutput()).buffered;
    CopyToImage(m_Picture, buffer.box, buffer);
  }

  const Picture& m_Picture;
};

} // namespace voxa::testing
