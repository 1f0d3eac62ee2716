#pragma once

#include <itkImage.h>

#include <type_traits>

#include "voxa/GPUImage.h"

/// What stock's classes keep private, behind getters that are not virtual or behind none. Only an explicit
/// instantiation may name such a member, so StockPrivates.cpp has one for each image type that is listed
/// here. A member that ITK renames fails to compile there.
namespace voxa::detail {

struct ObjectCount;
struct OriginalObjectCount;
struct LabelTable;
struct VectorOperator;

template <typename TName, typename TMember, typename TStock>
TMember& PrivateOf(TStock& filter);

template <typename T, typename... TChoices>
inline constexpr bool kIsOneOf = (std::is_same_v<T, TChoices> || ...);

template <typename TPixel>
inline constexpr bool kIsLabelPixel =
    kIsOneOf<TPixel, unsigned char, unsigned short, short, unsigned int, int>;

/// For an image of labels, which may also be a GPUImage if it is an output.
template <typename TImage, bool VIsOutput = false, typename TPixel = typename TImage::PixelType,
          unsigned int VDimension = TImage::ImageDimension>
inline constexpr bool kReachesPrivates = kIsLabelPixel<TPixel> && (VDimension == 2 || VDimension == 3) &&
                                         (std::is_same_v<TImage, itk::Image<TPixel, VDimension>> ||
                                          (VIsOutput &&
                                           std::is_same_v<TImage, GPUImage<TPixel, VDimension>>));

/// For an image of values.
template <typename TImage, typename TPixel = typename TImage::PixelType>
inline constexpr bool kHasPlainPixels =
    (kIsLabelPixel<TPixel> ||
     kIsOneOf<TPixel, float, double>)&&std::is_same_v<TImage, itk::Image<TPixel, TImage::ImageDimension>>;

template <typename TImage, unsigned int VDimension = TImage::ImageDimension>
inline constexpr bool kIsPlainField = kIsOneOf<TImage, itk::Image<itk::Vector<float, VDimension>, VDimension>,
                                               itk::Image<itk::Vector<double, VDimension>, VDimension>>;

} // namespace voxa::detail
