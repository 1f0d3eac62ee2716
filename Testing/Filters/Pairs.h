#pragma once

#include <itkAffineTransform.h>
#include <itkDisplacementFieldTransform.h>
#include <itkImageMaskSpatialObject.h>
#include <itkImageRegionIteratorWithIndex.h>

#include <cmath>

#include "Parity.h"

/// Images and transforms for the tests of registration. All lie about the origin.
namespace voxa::testing {

/// `valueAt` is given each pixel's point.
template <typename TImage, typename TValueAt>
typename TImage::Pointer Painted(const itk::ImageBase<TImage::ImageDimension>& grid,
                                 const TValueAt& valueAt) {
  auto image = TImage::New();
  image->CopyInformation(&grid);
  image->SetRegions(grid.GetLargestPossibleRegion());
  image->Allocate();
  for (itk::ImageRegionIteratorWithIndex<TImage> pixel(image, image->GetBufferedRegion()); !pixel.IsAtEnd();
       ++pixel) {
    pixel.Set(valueAt(image->template TransformIndexToPhysicalPoint<double>(pixel.GetIndex())));
  }
  return image;
}

/// About 24 units times the scale across, turned and flipped at random, with about so many pixels along an
/// axis.
template <unsigned int VDimension>
typename itk::ImageBase<VDimension>::Pointer CentredGrid(Random& random, int pixels, double scale = 1) {
  auto grid = itk::ImageBase<VDimension>::New();
  itk::Size<VDimension> size{};
  itk::Vector<double, VDimension> spacing;
  itk::Vector<double, VDimension> corner;
  for (unsigned int axis = 0; axis < VDimension; ++axis) {
    size[axis] = random.Integer(pixels - 2, pixels + 2);
    spacing[axis] = scale * random.Real(22, 26) / static_cast<double>(size[axis]);
    corner[axis] = -spacing[axis] * static_cast<double>(size[axis] - 1) / 2;
  }
  const auto turn = itk::AffineTransform<double, VDimension>::New();
  turn->Rotate(0, VDimension - 1, random.Real(-0.3, 0.3));
  turn->Rotate(0, 1, random.OneOf({0.0, M_PI, 1.5}));
  grid->SetRegions(size);
  grid->SetSpacing(spacing);
  grid->SetDirection(turn->GetMatrix());
  grid->SetOrigin((turn->GetMatrix() * corner).GetDataPointer());
  return grid;
}

/// Waves under a little noise, shifted along x.
template <typename TImage>
typename TImage::Pointer Waves(Random& random, int pixels, double shift, double gain = 1) {
  constexpr unsigned int kLast = TImage::ImageDimension - 1;
  return Painted<TImage>(*CentredGrid<kLast + 1>(random, pixels), [&](const auto& point) {
    const double x = point[0] - shift;
    const double wave = std::sin(x / 2.5) * std::cos(point[1] / 3) + std::sin(point[kLast] / 2 + x / 7);
    return static_cast<typename TImage::PixelType>(100 + gain * 40 * wave + random.Real(-2, 2));
  });
}

template <unsigned int VDimension>
typename itk::ImageMaskSpatialObject<VDimension>::Pointer BallMask(Random& random, double radius) {
  auto mask = itk::ImageMaskSpatialObject<VDimension>::New();
  mask->SetImage(Painted<itk::Image<unsigned char, VDimension>>(
      *CentredGrid<VDimension>(random, 14),
      [&](const auto& point) { return point.GetVectorFromOrigin().GetNorm() < radius ? 7 : 0; }));
  mask->Update();
  return mask;
}

template <typename TReal, unsigned int VDimension>
typename itk::AffineTransform<TReal, VDimension>::Pointer SmallAffine(Random& random) {
  auto transform = itk::AffineTransform<TReal, VDimension>::New();
  auto parameters = transform->GetParameters();
  for (unsigned int number = 0; number < parameters.size(); ++number) {
    parameters[number] +=
        static_cast<TReal>(random.Real(-0.06, 0.06) * (number < VDimension * VDimension ? 1 : 20));
  }
  transform->SetCenter(typename itk::Point<TReal, VDimension>(static_cast<TReal>(random.Real(-3, 3))));
  transform->SetParameters(parameters);
  return transform;
}

template <typename TReal, unsigned int VDimension>
typename itk::DisplacementFieldTransform<TReal, VDimension>::Pointer SmallField(
    Random& random, const itk::ImageBase<VDimension>& grid) {
  using Field = itk::Image<itk::Vector<TReal, VDimension>, VDimension>;
  const double phase = random.Real(0, 6);
  auto transform = itk::DisplacementFieldTransform<TReal, VDimension>::New();
  transform->SetDisplacementField(Painted<Field>(grid, [&](const auto& point) {
    typename Field::PixelType vector;
    for (unsigned int axis = 0; axis < VDimension; ++axis) {
      vector[axis] = static_cast<TReal>(std::sin(phase + axis + point[(axis + 1) % VDimension] / 5));
    }
    return vector;
  }));
  return transform;
}

/// The norm of the difference, as a share of that of the expected values.
template <typename TValue>
double RelativeError(const TValue* actual, const TValue* expected, std::size_t count) {
  double error = 0;
  double norm = 0;
  for (std::size_t entry = 0; entry < count; ++entry) {
    error += std::pow(actual[entry] - expected[entry], 2);
    norm += std::pow(expected[entry], 2);
  }
  return std::sqrt(error / norm);
}

} // namespace voxa::testing
