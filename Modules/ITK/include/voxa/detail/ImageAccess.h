#pragma once

#include <itkImage.h>
#include <itkVectorImage.h>

#include <algorithm>
#include <type_traits>

#include "voxa/detail/HostMemory.h"
#include "voxa/detail/ImagePort.h"
#include "voxa/detail/Operation.h"
#include "voxa/detail/Residence.h"

namespace voxa {

template <typename TPixel, unsigned int VImageDimension>
class GPUImage;

} // namespace voxa

/// Describes ITK's image types to the compiled code.
namespace voxa::detail {

template <typename T, unsigned int VLength>
T ComponentOf(const itk::FixedArray<T, VLength>*);
template <typename T>
std::enable_if_t<std::is_arithmetic_v<T>, T> ComponentOf(const T*);
void ComponentOf(...);

/// Adaptors and other image classes have no layout that Voxa knows.
template <typename TImage>
struct ImageLayout {
  static constexpr bool kIsKnown = false;
  static constexpr bool kIsScalar = false;
};

template <typename TImage, typename TComponent, bool VIsScalar>
struct DenseLayout {
  using Plain = TImage;
  static constexpr std::optional<PixelType> kType = FindPixelType<TComponent>();
  static constexpr bool kIsKnown = kType.has_value() &&
                                   (TImage::ImageDimension == 2 || TImage::ImageDimension == 3) &&
                                   std::is_trivially_destructible_v<typename TImage::InternalPixelType>;
  static constexpr bool kIsScalar = kIsKnown && VIsScalar;
};

template <typename TPixel, unsigned int VDimension>
struct ImageLayout<itk::Image<TPixel, VDimension>>
    : DenseLayout<itk::Image<TPixel, VDimension>, decltype(ComponentOf(std::declval<const TPixel*>())),
                  std::is_arithmetic_v<TPixel>> {};

template <typename TPixel, unsigned int VDimension>
struct ImageLayout<GPUImage<TPixel, VDimension>> : ImageLayout<itk::Image<TPixel, VDimension>> {};

template <typename TValue, unsigned int VDimension>
struct ImageLayout<itk::VectorImage<TValue, VDimension>>
    : DenseLayout<itk::VectorImage<TValue, VDimension>, TValue, false> {};

/// The values of an ITK size, index or array, with `fill` along an axis that a 2-D image lacks.
template <typename TValue, typename TArray>
std::array<TValue, 3> PerAxis(const TArray& values, TValue fill = {}) {
  std::array<TValue, 3> padded = {fill, fill, fill};
  for (unsigned int axis = 0; axis < TArray::Dimension; ++axis) {
    padded[axis] = static_cast<TValue>(values[axis]);
  }
  return padded;
}

template <unsigned int VDimension>
Box ToBox(const itk::ImageRegion<VDimension>& region) {
  return {PerAxis<std::int64_t>(region.GetIndex()), PerAxis<std::int64_t>(region.GetSize(), 1)};
}

template <typename TValue, unsigned int VDimension>
Matrix ToMatrix(const itk::Matrix<TValue, VDimension, VDimension>& square) {
  Matrix matrix = kIdentity;
  for (unsigned int row = 0; row < VDimension; ++row) {
    std::copy_n(square[row], VDimension, matrix[row].begin());
  }
  return matrix;
}

template <unsigned int VDimension>
Grid GridOf(const itk::ImageBase<VDimension>& image) {
  const Box bounds = ToBox(image.GetLargestPossibleRegion());
  const Geometry geometry{PerAxis(image.GetSpacing(), 1.0), PerAxis(image.GetOrigin(), 0.0),
                          ToMatrix(image.GetDirection())};
  return {geometry, VDimension, bounds.start, bounds.size};
}

/// Downloads nothing from a GPUImage.
template <typename TImage>
ImagePort MakePort(const TImage& typed) {
  using Plain = typename ImageLayout<TImage>::Plain;
  auto& image = const_cast<Plain&>(static_cast<const Plain&>(typed));
  ImagePort port;
  port.image = &image;
  port.buffered.format = {*ImageLayout<TImage>::kType,
                          static_cast<int>(image.GetNumberOfComponentsPerPixel())};
  port.buffered.box = ToBox(image.GetBufferedRegion());
  port.largest = ToBox(image.GetLargestPossibleRegion());
  port.requested = ToBox(image.GetRequestedRegion());
  if (auto* container = image.GetPixelContainer()) {
    // Other libraries' image classes may bring their pixels up to date in GetBufferPointer.
    const bool isOurs = ResidentImage::ResidenceOf(&image) != nullptr;
    port.buffered.host =
        reinterpret_cast<std::byte*>(isOurs ? container->GetBufferPointer() : image.GetBufferPointer());
    port.containerBytes = container->Size() * sizeof(typename Plain::InternalPixelType);
    port.containerTime = container->GetMTime();
    port.hasSolePixels = container->GetReferenceCount() == 1 && container->GetContainerManageMemory();
  }
  return port;
}

/// The image's port, unless it is null or of a type that is not accelerated.
template <typename TImage>
std::vector<ImagePort> PortsOf(const TImage* image) {
  if constexpr (ImageLayout<TImage>::kIsKnown) {
    if (image != nullptr) {
      return {MakePort(*image)};
    }
  }
  return {};
}

/// An image that a filter reads beside its input, with its host pixels current. Throws Error, with that name,
/// unless it holds `needed`.
template <typename TImage>
SecondImage LendSecondImage(const TImage& image, const typename TImage::RegionType& needed,
                            const char* name) {
  return {GridOf(image), MakePort(image).Lend(ToBox(needed), name)};
}

/// The same for one of the filter's second ports, whose pixels the driver finds wherever they are.
template <typename TImage>
SecondImage NameSecondImage(const TImage& image, const typename TImage::RegionType& needed,
                            const char* name) {
  const ImagePort port = MakePort(image);
  port.Require(ToBox(needed), name);
  return {GridOf(image), {port.buffered}};
}

/// Its pixel is 0.
template <typename TImage>
typename TImage::Pointer OnePixelImage() {
  auto image = TImage::New();
  image->SetRegions(TImage::SizeType::Filled(1));
  image->Allocate();
  image->FillBuffer(itk::NumericTraits<typename TImage::PixelType>::ZeroValue());
  return image;
}

/// A container that hands the buffer that it still manages back to Voxa for reuse.
template <typename TElement>
class RecyclingContainer final : public itk::ImportImageContainer<itk::SizeValueType, TElement> {
public:
  static itk::SmartPointer<RecyclingContainer> New() {
    itk::SmartPointer<RecyclingContainer> container = new RecyclingContainer;
    container->UnRegister();
    return container;
  }

private:
  RecyclingContainer() = default;
  ~RecyclingContainer() override {
    if (this->GetContainerManageMemory() && this->GetImportPointer() != nullptr) {
      this->ContainerManageMemoryOff();
      RecycleHostBlock(this->GetImportPointer(), this->Capacity() * sizeof(TElement));
    }
  }
};

/// Gives the image a buffer for its requested region that is quick to fill, unless it has one.
template <typename TImage>
void ProvideBuffer(TImage& typed) {
  using Plain = typename ImageLayout<TImage>::Plain;
  using Element = typename Plain::InternalPixelType;
  Plain& image = typed;
  const ImagePort port = MakePort(image);
  const std::size_t bytes = CheckedHostBytes(port.buffered.format, port.requested);
  auto* container = image.GetPixelContainer();
  if (container != nullptr && container->Capacity() * sizeof(Element) >= bytes) {
    return;
  }
  // A container that a graft shares stays, so that both images see the new buffer.
  if (container == nullptr || container->GetReferenceCount() == 1) {
    image.SetPixelContainer(RecyclingContainer<Element>::New());
  }
  image.GetPixelContainer()->SetImportPointer(static_cast<Element*>(AllocateHostBlock(bytes)),
                                              bytes / sizeof(Element), true);
}

} // namespace voxa::detail
