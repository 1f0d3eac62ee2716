#pragma once

#include <voxa/GPUImage.h>
#include <voxa/detail/ImageAccess.h>

#include <functional>
#include <string>
#include <typeindex>
#include <vector>

namespace voxa::benchmarks {

inline constexpr double kLargestInput = 3000;

struct Size {
  unsigned int dimension;
  std::int64_t edge; ///< 301 stands for that many slices of 512 x 512.

  detail::Extent Extent() const;
  /// The start of a case's name, such as "mean_radius_1/float_2d/2048/".
  std::string Key(const std::string& workload, const std::string& pixel) const;
};

/// Those that each case is registered at.
const std::vector<Size>& Sizes();

struct Place {
  double x, y, z;
  double width;
  int component;
};

/// Gives each value of an image. Utilities/benchmark_workloads.py has the same ones.
using Pattern = double (*)(const Place&);

double Noise(const Place& place);
/// Ones that fill a fifth of the image. To a binary filter, noise would be all border.
double Blobs(const Place& place);
/// A smooth displacement field.
double Swirl(const Place& place);
/// Only a little noise, since that alone gives a registration nothing to find.
double Texture(const Place& place);
double SwirledTexture(const Place& place);

/// Calls `visit(begin, end)` for shares of `count` values, on all threads.
void InShares(std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& visit);

void Fill(const detail::Volume& volume, Pattern pattern);

/// Where an image is kept for the next case, until another size is asked for.
itk::DataObject::Pointer& KeptImage(const Size& size, Pattern pattern, std::type_index type);

/// With a copy on the device, or without.
template <typename TPixel, unsigned int VDimension>
const GPUImage<TPixel, VDimension>* ImageOf(const Size& size, Pattern pattern, bool isResident) {
  using Image = GPUImage<TPixel, VDimension>;
  itk::DataObject::Pointer& kept = KeptImage(size, pattern, typeid(Image));
  if (!kept) {
    typename Image::SizeType extent;
    std::copy_n(size.Extent().begin(), VDimension, extent.begin());
    const auto image = Image::New();
    image->SetRegions(extent);
    detail::ProvideBuffer(*image);
    Fill(detail::MakePort(*image).buffered, pattern);
    kept = image.GetPointer();
  }
  auto& image = dynamic_cast<Image&>(*kept);
  isResident ? image.Upload() : image.Modified();
  return &image;
}

} // namespace voxa::benchmarks
